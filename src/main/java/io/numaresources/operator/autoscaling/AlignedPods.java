package io.numaresources.operator.autoscaling;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.autoscaling.PlaceholderPod;
import io.numaresources.autoscaling.Placeholders;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PodConstraints;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The rules of the pods that need alignment and name a scheduler, and our placeholders, from the operator's watch. Any thread may read it. */
public final class AlignedPods {
    private static final int MOST_SHARED = 4_096;

    final Map<PodName, Applicant> all = new ConcurrentHashMap<>();
    final Map<PodName, Applicant> unschedulable = new ConcurrentHashMap<>();
    final Map<PodName, PodInfo> placeholders = new ConcurrentHashMap<>();
    private final Map<PodConstraints, PodConstraints> shared = new HashMap<>();
    private final SchedulerCache cache;
    private final String namespace;

    public AlignedPods(SchedulerCache cache, String namespace) {
        this.cache = cache;
        this.namespace = namespace;
    }

    /** Call once the cache has the pod. */
    public void put(PodName name, Pod pod) {
        PodInfo facts = cache.pod(name).orElseThrow();
        if (name.namespace().equals(namespace) && facts.metadata().labels().containsKey(PlaceholderPod.LABEL)) {
            placeholders.put(name, facts);
        } else if (facts.demand().needsAlignment()
                && !facts.scheduler().equals("default-scheduler")
                && facts.stage() != PodInfo.Stage.FINISHED) {
            if (shared.size() > MOST_SHARED) {
                shared.clear();
            }
            Applicant kept = Applicant.of(pod, facts, rules -> shared.computeIfAbsent(rules, Function.identity()));
            all.put(name, kept);
            unschedulable.compute(name, (_, _) -> Placeholders.mayStandFor(kept) ? kept : null);
        } else {
            remove(name);
        }
    }

    public void remove(PodName name) {
        all.remove(name);
        unschedulable.remove(name);
        placeholders.remove(name);
    }
}
