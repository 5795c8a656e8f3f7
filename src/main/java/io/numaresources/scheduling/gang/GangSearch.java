package io.numaresources.scheduling.gang;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.preemption.PreemptionRounds;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The search for one gang's plan: in free room, then beyond its spread, then with victims. It is for one thread. */
final class GangSearch {
    /** For this long a node whose report is behind is waited for, as it may have room or cheaper victims. */
    private static final Duration NEXT_REPORT = Duration.ofSeconds(2);

    /** A plan, why there is none, or that it is too early to tell. */
    sealed interface Result {
        record Found(List<Placement> placements, List<GangMember> members) implements Result {}

        record Blocked(String reason) implements Result {}

        record Deferred() implements Result {}
    }

    private final Gangs.Context context;
    private final PreemptionRounds rounds;
    private @Nullable Instant deferredSince;

    GangSearch(Gangs.Context context, PreemptionRounds rounds) {
        this.context = context;
        this.rounds = rounds;
    }

    /** Whether it waits for a node's next report. */
    boolean isDeferred() {
        return deferredSince != null;
    }

    /** Notes that there is nothing to search for now, so that the next search waits for a report afresh. */
    void skip() {
        deferredSince = null;
    }

    /** {@code offered} are at least as many members as the gang needs, oldest first. */
    Result run(GangCensus census, List<GangMember> offered, Instant now) {
        // With more members than it needs, the oldest are tried, and then the smallest.
        Iterator<List<GangMember>> choices = Stream.of(
                        offered.stream(), offered.stream().sorted(GangMember.LARGEST_FIRST.reversed()))
                .map(order -> order.limit(census.needed())
                        .sorted(Comparator.comparing(GangMember::pod, PodInfo.OLDEST_FIRST))
                        .toList())
                .distinct()
                .iterator();
        while (true) {
            List<GangMember> chosen = choices.next();
            var planner = new GangPlanner(context.cache(), context.evaluator(), context.index(), census, chosen, now);
            switch (planner.plan()) {
                case GangPlanner.Outcome.Planned(List<Placement> placements) -> {
                    return found(placements, chosen);
                }
                case GangPlanner.Outcome.Blocked(String why) -> {
                    if (!choices.hasNext()) {
                        return planner.planBeyondSpread()
                                .map(placements -> found(placements, chosen))
                                .orElseGet(() -> preempt(planner, census, chosen, why, now));
                    }
                }
            }
        }
    }

    private Result found(List<Placement> placements, List<GangMember> chosen) {
        deferredSince = null;
        return new Result.Found(placements, chosen);
    }

    /** {@code why} tells why there is no plan without victims. */
    private Result preempt(GangPlanner gang, GangCensus census, List<GangMember> chosen, String why, Instant now) {
        Instant since = requireNonNullElse(deferredSince, now);
        deferredSince = null;
        if (census.nominated().isEmpty() && !outranksAnyPod(chosen)) {
            return new Result.Blocked(why);
        }
        Optional<String> barred = barToPreemption(chosen);
        if (barred.isPresent()) {
            return new Result.Blocked(why + "; " + barred.get());
        }
        var planner = new Planner(context.cache(), context.evaluator(), context.index(), true, now);
        Optional<List<Placement>> placements = gang.planEvictions(planner);
        if (planner.sawTransient() && now.isBefore(since.plus(NEXT_REPORT))) {
            deferredSince = since;
            return new Result.Deferred();
        }
        return placements.isPresent()
                ? found(placements.get(), chosen)
                : new Result.Blocked(
                        "%s; it preempts nobody, as no victims of lower priority would make room for all %d members"
                                .formatted(why, chosen.size()));
    }

    private boolean outranksAnyPod(List<GangMember> chosen) {
        int priority = chosen.stream()
                .mapToInt(member -> member.pod().priority())
                .min()
                .orElseThrow();
        return chosen.stream()
                .map(GangMember::offer)
                .distinct()
                .flatMap(offer -> offer.all().stream())
                .flatMap(node -> context.cache().node(node).stream())
                .anyMatch(node -> node.lowestPriority() < priority);
    }

    private Optional<String> barToPreemption(List<GangMember> chosen) {
        return rounds.exhausted()
                .or(() -> context.preempts() ? Optional.empty() : Optional.of("preemption by zone is off"))
                .or(() -> chosen.stream()
                        .filter(member -> !member.applicant().mayPreempt())
                        .findFirst()
                        .map(member -> "it preempts nobody, as %s has preemptionPolicy Never"
                                .formatted(member.pod().name())));
    }
}
