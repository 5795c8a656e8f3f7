package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The cache's reservations for binds that are under way, or that got no clear answer. A pod has them on one node at most. */
final class BindReservations {
    private final SchedulerCache cache;
    private final Object lock;
    private final Map<String, String> nodeByUid = new ConcurrentHashMap<>();

    BindReservations(SchedulerCache cache, Object lock) {
        this.cache = cache;
        this.lock = lock;
    }

    Optional<Reservation> tryReserve(PodInfo pod, NodeSnapshot judged, Instant now) {
        String node = judged.facts().orElseThrow().name();
        var reservation = Reservation.forBind(pod, node, now);
        synchronized (lock) {
            if (!cache.isLatest(judged)
                    || !cache.isPending(pod)
                    || !node.equals(nodeByUid.getOrDefault(pod.uid(), node))) {
                return Optional.empty();
            }
            nodeByUid.put(pod.uid(), node);
            cache.change(node, entry -> entry.reservations.add(reservation));
            return Optional.of(reservation);
        }
    }

    void release(Reservation reservation) {
        String uid = reservation.owner().uid();
        cache.change(reservation.node(), entry -> {
            if (entry.reservations.remove(reservation)
                    && entry.reservations.stream()
                            .noneMatch(other ->
                                    !other.isHold() && other.owner().uid().equals(uid))) {
                nodeByUid.remove(uid);
            }
        });
    }

    /** The caller holds the cache's lock. */
    void releaseAll(String uid) {
        String node = nodeByUid.remove(uid);
        if (node != null) {
            cache.change(
                    node,
                    entry -> entry.reservations.removeIf(
                            held -> held.owner().uid().equals(uid)));
        }
    }

    Optional<String> nodeOf(PodInfo pod) {
        return Optional.ofNullable(nodeByUid.get(pod.uid()));
    }

    void expire(Instant now) {
        for (String node : Set.copyOf(nodeByUid.values())) {
            cache.snapshot(node).reservations().stream()
                    .filter(reservation ->
                            !reservation.isHold() && reservation.deadline().isBefore(now))
                    .forEach(this::release);
        }
    }
}
