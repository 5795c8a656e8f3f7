package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.time.Instant;

/**
 * The rule for which pods count as about to end. Any Job's pod can end between our bind and the kubelet's admission,
 * and more room can draw a pod into a zone that is too small for the rest of it. The chance is real only for young
 * pods, and waiting for the others could take days.
 */
public final class ShortLivedPods {
    static final Duration YOUTH = Duration.ofMinutes(1);

    private ShortLivedPods() {}

    public static boolean mayEnd(PodInfo pod, Instant now) {
        return pod.has(PodInfo.Trait.RUNS_TO_COMPLETION) && pod.isLive() && now.isBefore(trustedFrom(pod));
    }

    public static Instant trustedFrom(PodInfo pod) {
        return pod.observed().plus(YOUTH);
    }
}
