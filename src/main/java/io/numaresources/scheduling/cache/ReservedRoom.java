package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rule for the room that is kept for nominated pods. As in kube-scheduler, it is kept against pods of no higher
 * priority. Such a pod may still use the rest of the node, if they all fit once the victims have gone.
 */
final class ReservedRoom {
    private ReservedRoom() {}

    /** {@code now} is the pod's placement on the node as it is. */
    static FilterResult check(NodeInfo node, PodInfo pod, FilterResult.Fits now) {
        int priority = node.nominated().stream()
                .filter(own -> own.uid().equals(pod.uid()))
                .mapToInt(PodInfo::priority)
                .reduce(pod.priority(), Math::max);
        List<PodInfo> claims = node.nominated().stream()
                .filter(other -> other.priority() >= priority && !other.uid().equals(pod.uid()))
                .toList();
        if (claims.isEmpty()) {
            return now;
        }
        NodeVerdicts later = node.settled().verdicts();

        FilterResult together = later.judge(pod, claims);
        // Pods that each have room kept here must not wait for each other's reports.
        boolean onlyUnsure = together.isTransient()
                && node.nominated().stream().anyMatch(own -> own.uid().equals(pod.uid()));
        // While the victims are still there, the pod may get another zone than it would afterwards.
        boolean leavesRoom = (together instanceof FilterResult.Fits || onlyUnsure)
                && later
                        .annotations(
                                Stream.concat(Stream.of(pod), claims.stream()).toList())
                        .stream()
                        .allMatch(zones -> zones.accepted(now.allocation()) >= zones.accepted(null));
        return leavesRoom ? now : FilterResult.Waits.reservedFor(claims);
    }
}
