package io.numaresources.scheduling.requeue;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeFilter;
import io.numaresources.scheduling.cache.Holds;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The claims of requeued pods to the room that has appeared for them. kube-scheduler tries pods while the report on that room is on
 * its way, and takes those that back off last, so a pod of lower priority can come first. Any thread may use it.
 */
final class RequeuedClaims {
    /** kube-scheduler's longest back-off is 10 s. If its own filters then turn the pod away, we never hear of it. */
    static final Duration LIFETIME = Duration.ofSeconds(12);

    private final SchedulerCache cache;
    private final NodeFilter filter;
    private final Map<PodName, Reservation> open = new ConcurrentHashMap<>();
    private final Map<PodName, Reservation> held = new ConcurrentHashMap<>();

    RequeuedClaims(SchedulerCache cache, NodeFilter filter) {
        this.cache = cache;
        this.filter = filter;
    }

    /** It reserves nothing until a pod of lower priority comes. */
    void add(PodInfo pod, String node, Instant now) {
        open.put(pod.name(), Reservation.yielding(pod, node, Set.of(), now.plus(LIFETIME)));
    }

    /** For a pod that has been tried, and turned away again. */
    void drop(PodName pod) {
        open.remove(pod);
        Reservation hold = held.remove(pod);
        if (hold != null) {
            cache.holds().release(hold);
        }
    }

    void expire(Instant now) {
        open.values().removeIf(claim -> claim.deadline().isBefore(now));
        held.values().removeIf(hold -> hold.deadline().isBefore(now));
    }

    /** Reserves room for the claims above this priority that still fit. Returns whether there was any. */
    boolean holdAbove(int priority, Instant now) {
        boolean any = false;
        for (Reservation claim : open.values().stream()
                .filter(claim -> claim.owner().priority() > priority)
                .sorted(Comparator.comparing(Reservation::owner, PodInfo.MOST_IMPORTANT_FIRST))
                .toList()) {
            any |= open.remove(claim.owner().name(), claim) && hold(claim, now);
        }
        return any;
    }

    private boolean hold(Reservation claim, Instant now) {
        PodInfo pod = claim.owner();
        for (int tries = 0; tries < Holds.TRIES_ON_A_BUSY_NODE; tries++) {
            NodeSnapshot node = cache.snapshot(claim.node());
            // A preemptor has its room already, and so has a pod that is being bound.
            if (!cache.isPending(pod)
                    || cache.holds().has(pod.uid())
                    || cache.reservedNode(pod).isPresent()
                    || !(filter.fit(pod, node, now) instanceof FilterResult.Fits)) {
                return false;
            }
            if (cache.holds().tryTake(node, List.of(claim))) {
                held.put(pod.name(), claim);
                return true;
            }
        }
        return false;
    }
}
