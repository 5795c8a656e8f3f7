package io.numaresources.placement;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The binds that were sent and may yet succeed, by the pod's uid. A pod has them on one node at most. */
final class Reservations {
    /** The API server abandons a request after a minute, so by then the watch has shown a bind or it has failed. */
    static final Duration LIFE = Duration.ofSeconds(90);

    private record Binds(String node, List<Instant> sent) {}

    private final Map<String, Binds> byUid = new HashMap<>();

    void add(String uid, String node, Instant sent) {
        Binds binds = byUid.computeIfAbsent(uid, _ -> new Binds(node, new ArrayList<>(1)));
        if (!binds.node().equals(node)) {
            throw new IllegalStateException("the pod " + uid + " is still reserved on " + binds.node());
        }
        binds.sent().add(sent);
    }

    Optional<String> node(String uid) {
        return Optional.ofNullable(byUid.get(uid)).map(Binds::node);
    }

    /** Forgets one bind that is known to have failed. Returns whether it was the pod's last. */
    boolean failed(String uid, Instant sent) {
        Binds binds = byUid.get(uid);
        return binds != null && binds.sent().remove(sent) && binds.sent().isEmpty();
    }

    /** Forgets the binds that are too old to succeed, and returns the uids that have none left. */
    List<String> expire(Instant now) {
        byUid.values()
                .forEach(binds -> binds.sent().removeIf(sent -> sent.plus(LIFE).isBefore(now)));
        return byUid.entrySet().stream()
                .filter(pod -> pod.getValue().sent().isEmpty())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the node that the pod had reserved. */
    Optional<String> remove(String uid) {
        return Optional.ofNullable(byUid.remove(uid)).map(Binds::node);
    }
}
