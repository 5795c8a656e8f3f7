package io.numaresources.scheduling.gang;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The nominations that a leader before us left on a gang's members, and how long they are kept. It is for one thread. */
final class InheritedRoom {
    /** Time enough for kube-scheduler to try the members. */
    private static final Duration HANDOVER = Duration.ofSeconds(10);

    private final SchedulerCache cache;
    private final PlanningIndex index;
    private final Instant takenOver;
    private Instant until;

    InheritedRoom(SchedulerCache cache, PlanningIndex index, List<PodInfo> nominated, Instant now) {
        this.cache = cache;
        this.index = index;
        takenOver = now;
        until = nominated.isEmpty() ? Instant.MIN : now.plus(HANDOVER);
    }

    /** Returns whether these members keep their nominations. They do for longer while their victims are ending. */
    boolean keep(List<PodInfo> nominated, Instant now) {
        if (!now.isBefore(until) || nominated.isEmpty()) {
            return false;
        }
        if (nominated.stream().anyMatch(pod -> hasEndingPods(pod.node(), now))) {
            until = now.plus(HANDOVER);
        }
        return true;
    }

    /** Call once the gang has a plan of ours. */
    void forget() {
        until = Instant.MIN;
    }

    /** Only the pods that were ending when we took over count, so that a busy node does not keep the room for ever. */
    private boolean hasEndingPods(String node, Instant now) {
        return cache.snapshot(node).pods().stream()
                .filter(PodInfo::isEnding)
                .map(pod -> index.of(pod.name()))
                .anyMatch(pod -> pod.deletion() != null
                        && pod.deletion().minus(pod.grace()).isBefore(takenOver.plus(HANDOVER))
                        && now.isBefore(pod.deletion().plus(Planner.OVERDUE)));
    }
}
