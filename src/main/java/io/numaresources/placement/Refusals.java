package io.numaresources.placement;

import io.numaresources.admission.PodDemand;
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
record Refusals(List<PodFacts> pods) {
    static final Refusals NONE = new Refusals(List.of());
    static final Duration FIRST_BACK_OFF = Duration.ofSeconds(30);
    static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(16);
    static final Duration REMEMBERED = Duration.ofHours(1);

    /** Of the pods that we bound, and again of the others, so that another scheduler's failures displace none of ours. */
    static final int MOST_KEPT = 64;

    private static final Comparator<PodFacts> AS_OBSERVED =
            Comparator.comparing(PodFacts::observed).thenComparing(PodFacts::name);

    Refusals plus(PodFacts rejected) {
        var all = new ArrayList<>(pods);
        all.removeIf(pod -> pod.uid().equals(rejected.uid()));
        all.add(rejected);
        all.sort(AS_OBSERVED);
        List<PodFacts> ofItsKind =
                all.stream().filter(pod -> isOurs(pod) == isOurs(rejected)).toList();
        if (ofItsKind.size() > MOST_KEPT) {
            all.remove(ofItsKind.getFirst());
        }
        return new Refusals(List.copyOf(all));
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

    Refusals withoutOld(Instant now) {
        return new Refusals(pods.stream().filter(pod -> !isOld(pod, now)).toList());
    }

    boolean includeOurs() {
        return pods.stream().anyMatch(Refusals::isOurs);
    }

    /** Only pods that a watch followed count: on one from a list, its owner may have added our annotation. */
    Optional<Fit.Waits> backOff(PodFacts pod, Instant lastListed, Instant now) {
        if (pods.isEmpty()) {
            return Optional.empty();
        }
        List<PodFacts> alike = pods.stream()
                .filter(rejected -> isOurs(rejected)
                        && rejected.observed().isAfter(lastListed)
                        && rejected.scheduler().equals(pod.scheduler())
                        && alike(rejected.demand(), pod.demand()))
                .toList();
        if (alike.isEmpty()) {
            return Optional.empty();
        }
        PodFacts last = alike.getLast();
        Duration doubled = FIRST_BACK_OFF.multipliedBy(1L << Math.min(alike.size() - 1, 20));
        Duration length = doubled.compareTo(LONGEST_BACK_OFF) < 0 ? doubled : LONGEST_BACK_OFF;
        if (now.isAfter(last.observed().plus(length))) {
            return Optional.empty();
        }
        return Optional.of(new Fit.Waits(
                Fit.Waits.Kind.CLOSED,
                "RecentRefusal",
                "node(s) have just refused such a pod",
                () -> "its kubelet refused " + last.name() + " with " + last.refusal() + ", so it gets no such pod for "
                        + length.toSeconds() + " s",
                1));
    }

    private static boolean isOurs(PodFacts pod) {
        return pod.has(PodFacts.Trait.BOUND_BY_US);
    }

    private static boolean isOld(PodFacts pod, Instant now) {
        return pod.observed().plus(REMEMBERED).isBefore(now);
    }

    private static boolean alike(PodDemand one, PodDemand other) {
        return one.guaranteed() == other.guaranteed() && one.requests().equals(other.requests());
    }
}
