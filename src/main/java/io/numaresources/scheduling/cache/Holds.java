package io.numaresources.scheduling.cache;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The cache's holds: the reservations of pods that are not being bound yet. A pod has one at most. */
public final class Holds {
    /** How often to judge a node and call {@link #tryTake} before giving up on one that keeps changing. */
    public static final int TRIES_ON_A_BUSY_NODE = 5;

    private final SchedulerCache cache;
    private final Object lock;
    private final Map<String, Reservation> byUid = new ConcurrentHashMap<>();

    Holds(SchedulerCache cache, Object lock) {
        this.cache = cache;
        this.lock = lock;
    }

    /** Takes holds on one node in place of their pods' earlier ones, unless the node has changed since it was judged. */
    public boolean tryTake(NodeSnapshot judged, List<Reservation> holds) {
        synchronized (lock) {
            if (!cache.isLatest(judged)) {
                return false;
            }
            holds.forEach(this::put);
            return true;
        }
    }

    /** Changes a pod's hold with no verdict, for room that is known to be held already. */
    public void put(Reservation hold) {
        synchronized (lock) {
            release(hold.owner().uid());
            byUid.put(hold.owner().uid(), hold);
            cache.change(hold.node(), entry -> entry.reservations.add(hold));
        }
    }

    /** Gives each of two equal pods the other's node. */
    public void swap(String one, String other) {
        synchronized (lock) {
            Reservation first = byUid.get(one);
            Reservation second = byUid.get(other);
            if (first != null && second != null) {
                put(Reservation.firm(first.owner(), second.node(), first.deadline()));
                put(Reservation.firm(second.owner(), first.node(), second.deadline()));
            }
        }
    }

    public void release(String uid) {
        if (byUid.containsKey(uid)) {
            synchronized (lock) {
                Reservation hold = byUid.remove(uid);
                if (hold != null) {
                    cache.change(hold.node(), entry -> entry.reservations.remove(hold));
                }
            }
        }
    }

    /** Releases this hold, and not another that its pod has taken since. */
    public void release(Reservation hold) {
        synchronized (lock) {
            if (hold.equals(byUid.get(hold.owner().uid()))) {
                release(hold.owner().uid());
            }
        }
    }

    public boolean has(String uid) {
        return byUid.containsKey(uid);
    }

    public int count() {
        return byUid.size();
    }

    void expire(Instant now) {
        byUid.values().stream().filter(hold -> hold.deadline().isBefore(now)).forEach(this::release);
    }
}
