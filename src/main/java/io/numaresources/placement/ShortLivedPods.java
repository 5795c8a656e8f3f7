package io.numaresources.placement;

import java.time.Duration;
import java.time.Instant;

/**
 * Tells which pods count as about to end. Any Job's pod can end between our bind and the kubelet's admission, and more
 * room can draw a pod into a zone that is too small for the rest of it. The chance is real only for young pods, and
 * waiting for the others could take days.
 */
final class ShortLivedPods {
    static final Duration YOUTH = Duration.ofMinutes(1);

    private ShortLivedPods() {}

    static boolean mayEnd(PodFacts pod, Instant now) {
        return pod.has(PodFacts.Trait.RUNS_TO_COMPLETION) && pod.isLive() && now.isBefore(trustedFrom(pod));
    }

    static Instant trustedFrom(PodFacts pod) {
        return pod.observed().plus(YOUTH);
    }
}
