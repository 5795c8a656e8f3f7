package io.numaresources.placement;

import io.numaresources.admission.PodDemand;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One kubelet's refusals. They are kept past the deletion of their pods, as some controllers delete a failed pod at
 * once. Each refusal of a like pod that we bound doubles the time for which the node is offered no other.
 */
final class Refusals {
    static final Duration FIRST_BACK_OFF = Duration.ofSeconds(30);
    static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(16);
    static final Duration REMEMBERED = Duration.ofHours(1);

    private final Map<String, PodFacts> byUid = new HashMap<>();

    void add(PodFacts refused) {
        byUid.put(refused.uid(), refused);
    }

    void forgetOld(Instant now) {
        byUid.values().removeIf(refused -> refused.observed().plus(REMEMBERED).isBefore(now));
    }

    boolean isEmpty() {
        return byUid.isEmpty();
    }

    List<PodFacts> all() {
        return byUid.values().stream().sorted(PodFacts.OLDEST_FIRST).toList();
    }

    /** Only pods that a watch followed count: on one from a list, its owner may have added our annotation. */
    Optional<Fit.Waits> backOff(PodFacts pod, Instant lastListed, Instant now) {
        if (byUid.isEmpty()) {
            return Optional.empty();
        }
        List<PodFacts> alike = byUid.values().stream()
                .filter(refused -> refused.has(PodFacts.Trait.BOUND_BY_US)
                        && refused.observed().isAfter(lastListed)
                        && refused.scheduler().equals(pod.scheduler())
                        && alike(refused.demand(), pod.demand()))
                .sorted(Comparator.comparing(PodFacts::observed).thenComparing(PodFacts::name))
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

    private static boolean alike(PodDemand one, PodDemand other) {
        return one.guaranteed() == other.guaranteed() && one.requests().equals(other.requests());
    }
}
