package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The latest pods that one kubelet rejected, oldest first. They are kept past their deletion, as some controllers delete
 * a failed pod at once. Each rejection of a like pod that we bound doubles the time for which the node gets no other.
 */
record RejectionBackoff(List<PodInfo> pods) {
    static final RejectionBackoff NONE = new RejectionBackoff(List.of());
    static final Duration FIRST_BACK_OFF = Duration.ofSeconds(30);
    static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(16);
    static final Duration REMEMBERED = Duration.ofHours(1);

    /** Of the pods that we bound, and again of the others, so that another scheduler's failures displace none of ours. */
    static final int MOST_KEPT = 64;

    private static final Comparator<PodInfo> AS_OBSERVED =
            Comparator.comparing(PodInfo::observed).thenComparing(PodInfo::name);

    RejectionBackoff plus(PodInfo rejected) {
        var all = new ArrayList<>(pods);
        all.removeIf(pod -> pod.uid().equals(rejected.uid()));
        all.add(rejected);
        all.sort(AS_OBSERVED);
        List<PodInfo> ofItsKind =
                all.stream().filter(pod -> isOurs(pod) == isOurs(rejected)).toList();
        if (ofItsKind.size() > MOST_KEPT) {
            all.remove(ofItsKind.getFirst());
        }
        return new RejectionBackoff(List.copyOf(all));
    }

    /** Whether the passing of time can change anything: one is due to be forgotten, or a back-off may be ending. */
    boolean ageAt(Instant now) {
        return pods.stream()
                .anyMatch(pod -> isOld(pod, now)
                        || (isOurs(pod)
                                && pod.observed()
                                        .plus(LONGEST_BACK_OFF)
                                        .plusSeconds(2)
                                        .isAfter(now)));
    }

    RejectionBackoff withoutOld(Instant now) {
        return new RejectionBackoff(
                pods.stream().filter(pod -> !isOld(pod, now)).toList());
    }

    boolean includeOurs() {
        return pods.stream().anyMatch(RejectionBackoff::isOurs);
    }

    /** Only pods that a watch followed count: on one from a list, its owner may have added our annotation. */
    Optional<FilterResult.Waits> backOff(PodInfo pod, Instant lastListed, Instant now) {
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        List<PodInfo> alike = pods.stream()
                .filter(rejected -> isOurs(rejected)
                        && rejected.observed().isAfter(lastListed)
                        && rejected.scheduler().equals(pod.scheduler())
                        && alike(rejected.demand(), pod.demand()))
                .toList();
        if (alike.isEmpty()) {
            return Optional.empty();
        }
        PodInfo last = alike.getLast();
        Duration doubled = FIRST_BACK_OFF.multipliedBy(1L << Math.min(alike.size() - 1, 20));
        Duration length = doubled.compareTo(LONGEST_BACK_OFF) < 0 ? doubled : LONGEST_BACK_OFF;
        if (now.isAfter(last.observed().plus(length))) {
            return Optional.empty();
        }
        return Optional.of(new FilterResult.Waits(
                FilterResult.Waits.Kind.CLOSED,
                "RecentRefusal",
                "node(s) have just refused such a pod",
                () -> "its kubelet refused " + last.name() + " with " + last.rejection()
                        + ", so it gets no such pod for " + length.toSeconds() + " s",
                1));
    }

    private static boolean isOurs(PodInfo pod) {
        return pod.has(PodInfo.Trait.BOUND_BY_US);
    }

    private static boolean isOld(PodInfo pod, Instant now) {
        return pod.observed().plus(REMEMBERED).isBefore(now);
    }

    private static boolean alike(PodDemand one, PodDemand other) {
        return one.guaranteed() == other.guaranteed() && one.requests().equals(other.requests());
    }
}
