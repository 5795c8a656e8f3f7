package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.time.Instant;

/**
 * Room that is kept for a pod on a node, from before its bind is sent until the watch shows the outcome.
 *
 * @param owner the pod as it will be once the bind has succeeded
 */
public record Reservation(PodInfo owner, Instant deadline) {
    /** The API server abandons a request after a minute, so by then the watch has shown a bind or it has failed. */
    private static final Duration LIFETIME = Duration.ofSeconds(90);

    static Reservation forBind(PodInfo pod, String node, Instant now) {
        return new Reservation(pod.boundTo(node, now), now.plus(LIFETIME));
    }

    String node() {
        return owner.node();
    }
}
