package io.numaresources.kubelet.pod;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.ContainerDemand.Kind;
import java.util.HashMap;
import java.util.Map;

/**
 * The most that a pod uses at once: init containers run one at a time, beside the sidecars started before them.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/staging/src/k8s.io/component-helpers/resource/helpers.go">helpers.go</a>
 */
final class EffectiveRequests {
    private final Map<String, Long> longRunning = new HashMap<>();
    private final Map<String, Long> peak = new HashMap<>();

    /** Containers are added in the pod's order. */
    void add(Kind kind, Map<String, Long> amounts) {
        amounts.forEach((resource, amount) -> {
            long inUse = Quantities.sum(longRunning.getOrDefault(resource, 0L), amount);
            peak.merge(resource, inUse, Math::max);
            if (kind != Kind.INIT) {
                longRunning.put(resource, inUse);
            }
        });
    }

    Map<String, Long> amounts() {
        return new HashMap<>(peak);
    }
}
