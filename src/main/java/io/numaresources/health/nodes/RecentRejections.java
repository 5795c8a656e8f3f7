package io.numaresources.health.nodes;

import io.numaresources.api.Names;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The pods that a kubelet rejected in the last hour, oldest first, less those that someone has cleared away. */
record RecentRejections(List<PodInfo> pods) {
    /** Some controllers delete a failed pod at once, which fixes nothing. */
    static final Duration AFTER_DELETION = Duration.ofSeconds(30);

    private static final String OUR_FAULT =
            "the NUMA-aware scheduler bound it, so its spec is not at fault; unless another scheduler, a resize or a"
                    + " device changed the node just then, report this as a bug; then delete the failed pods";
    private static final String NOT_BOUND_BY_US =
            "give every pod with exclusive resources the NUMA-aware schedulerName and no nodeName, or label its namespace "
                    + Names.SCHEDULER_LABEL
                    + "=enabled (see the scheduler's condition NamespaceLabelActive); then delete the failed pods";
    private static final String NO_EXPORTER =
            "its kubelet aligns pods, so add the node to a node group of NUMAResourcesOperator; then delete the failed pods";

    static RecentRejections on(String node, SchedulerCache cache, List<RestartImpact.Victim> killed, Instant now) {
        return new RecentRejections(cache.rejections(node).stream()
                .filter(pod -> killed.stream().noneMatch(victim -> victim.uid().equals(pod.uid())))
                .filter(pod -> pod.observed().plus(AFTER_DELETION).isAfter(now)
                        || cache.pod(pod.name())
                                .filter(present -> present.uid().equals(pod.uid()))
                                .isPresent())
                .toList());
    }

    /** On a node outside every group, only the pods that we bound are our concern. */
    Optional<Finding> findingWithoutExporter() {
        return new RecentRejections(pods.stream()
                        .filter(pod -> pod.has(PodInfo.Trait.BOUND_BY_US))
                        .toList())
                .finding()
                .map(found -> new Finding(found.reason(), found.cause(), NO_EXPORTER));
    }

    Optional<Finding> finding() {
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        PodInfo last = pods.getLast();
        return Optional.of(new Finding(
                NodeFault.KubeletRefusals,
                "its kubelet refused %s (schedulerName %s) with %s%s"
                        .formatted(
                                last.name(),
                                last.scheduler(),
                                last.rejection(),
                                pods.size() > 1 ? ", and " + (pods.size() - 1) + " more before it" : ""),
                last.has(PodInfo.Trait.BOUND_BY_US) ? OUR_FAULT : NOT_BOUND_BY_US));
    }
}
