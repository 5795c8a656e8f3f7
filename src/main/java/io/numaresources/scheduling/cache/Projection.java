package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A future of a node, about which a planner asks.
 *
 * @param gone tells by uid which pods have ended, or have lost the room that was kept for them
 * @param settled whether all that is on its way out has gone too
 * @param arriving pods that have been bound, and may reach the kubelet in any order
 */
public record Projection(Predicate<String> gone, boolean settled, List<PodInfo> arriving) {
    static final Projection SETTLED = new Projection(_ -> false, true, List.of());

    List<PodInfo> podsOf(NodeInputs inputs, Instant now) {
        var pods = new ArrayList<PodInfo>(inputs.pods().size() + arriving.size());
        for (PodInfo pod : inputs.pods()) {
            pods.add(gone.test(pod.uid()) || (settled && pod.terminating()) ? pod.finished() : pod);
        }
        arriving.forEach(pod -> pods.add(pod.boundTo(inputs.node().name(), now)));
        return pods;
    }
}
