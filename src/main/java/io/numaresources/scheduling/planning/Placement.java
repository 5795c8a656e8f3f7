package io.numaresources.scheduling.planning;

import io.numaresources.kubelet.pod.PodInfo;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A plan's part on one node: these pods go there once these victims have gone. */
public record Placement(String node, List<PodInfo> pods, List<Evictable> victims) {
    public EvictionCost cost() {
        return EvictionCost.of(victims, List.of());
    }

    /** The most important comes first, as kube-scheduler expects. */
    public List<PodInfo> victimPods() {
        return victims.stream()
                .map(Evictable::pod)
                .sorted(PodInfo.MOST_IMPORTANT_FIRST)
                .toList();
    }

    public Set<String> victimUids() {
        return victims.stream().map(victim -> victim.pod().uid()).collect(Collectors.toUnmodifiableSet());
    }
}
