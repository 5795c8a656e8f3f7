package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * Room that is kept for a pod on a node. During a bind it lasts until the watch shows the outcome, and the pod counts as on
 * its way. Before that, while victims end, a gang gathers or a requeued pod awaits its turn, it is a <i>hold</i>, and the pod counts as nominated.
 *
 * @param owner the pod as it counts on the node
 * @param victims the uids of the pods that are evicted for it, which count as terminating before the watch shows that
 */
public record Reservation(PodInfo owner, Instant deadline, Set<String> victims) {
    /** The API server abandons a request after a minute, so by then the watch has shown a bind or it has failed. */
    private static final Duration LIFETIME = Duration.ofSeconds(90);

    static Reservation forBind(PodInfo pod, String node, Instant now) {
        return new Reservation(pod.boundTo(node, now), now.plus(LIFETIME), Set.of());
    }

    /** A hold that yields to pods of higher priority. */
    public static Reservation yielding(PodInfo pod, String node, Set<String> victims, Instant deadline) {
        return new Reservation(pod.nominatedTo(node, pod.priority()), deadline, victims);
    }

    /** A hold against every pod, for the moments in which a gang is bound. */
    public static Reservation firm(PodInfo pod, String node, Instant deadline) {
        return new Reservation(pod.nominatedTo(node, Integer.MAX_VALUE), deadline, Set.of());
    }

    public String node() {
        return owner.node();
    }

    boolean isHold() {
        return owner.stage() == PodInfo.Stage.PENDING;
    }
}
