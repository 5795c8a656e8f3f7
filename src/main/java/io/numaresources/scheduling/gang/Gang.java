package io.numaresources.scheduling.gang;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.preemption.ClusterActions;
import io.numaresources.scheduling.preemption.HeldPlan;
import io.numaresources.scheduling.preemption.PreemptionRounds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One gang with pending members. It waits and reserves nothing, or holds all its room while victims end, or is gathering.
 * The verbs' threads tell it what kube-scheduler offers, and one thread advances it.
 */
final class Gang {
    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration BETWEEN_PLANS = Duration.ofMillis(200);
    private static final Duration RECHECK = Duration.ofSeconds(5);
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

    private final PodName name;
    private final Gangs.Context context;
    private final GangOffers offers;
    private final InheritedRoom inherited;
    private final PreemptionRounds rounds = new PreemptionRounds();
    private final GangSearch search;
    private final GangReason reason;
    private volatile GangCensus census;

    private volatile @Nullable HeldPlan evicting;
    private volatile @Nullable Gathering gathering;
    private Map<String, GangMember> planned = Map.of();
    private Instant lastPlan;
    private Instant lastWrite = Instant.MIN;

    private Instant notBefore = Instant.MIN;
    private long plannedAt = -1;
    private int failures;

    Gang(PodName name, Gangs.Context context, Instant now) {
        this.name = name;
        this.context = context;
        search = new GangSearch(context, rounds);
        reason = new GangReason(name, context.actions());
        census = GangCensus.of(name, context.evaluator().schedulerNames(), context.cache(), context.index());
        offers = new GangOffers(context.cache(), now);
        lastPlan = now;
        inherited = new InheritedRoom(context.cache(), context.index(), census.nominated(), now);
    }

    GangCensus count() {
        census = GangCensus.of(name, context.evaluator().schedulerNames(), context.cache(), context.index());
        return census;
    }

    GangCensus census() {
        return census;
    }

    Optional<Gathering> gatheringOf(String uid) {
        return Optional.ofNullable(gathering).filter(found -> found.includes(uid));
    }

    /** Whether the pod is placed like any other: it replaces one member, or its gang has started. */
    boolean letsGo(PodInfo pod) {
        Predicate<GangCensus> started = counted -> counted.needed() <= 1
                && counted.pending().stream().anyMatch(member -> member.uid().equals(pod.uid()));
        // The count is made again only when it may let the pod go, as a large gang's is dear.
        return gathering == null && evicting == null && census.needed() <= 1 && started.test(count());
    }

    GangOffers offers() {
        return offers;
    }

    String reasonFor(PodInfo pod) {
        return reason.tell(pod, census);
    }

    /** Nothing is left to do for it. */
    boolean isOver(Instant now) {
        return gathering == null
                && evicting == null
                && census.pending().isEmpty()
                && census.faults().isEmpty()
                && now.isAfter(offers.lastNews().plus(PATIENCE.multipliedBy(10)));
    }

    boolean isWaiting() {
        return !census.pending().isEmpty() && census.needed() > 1;
    }

    /** Unless it {@code mayPlan}, a gang with a better claim goes first. */
    void advance(boolean mayPlan, Instant now) {
        Gathering binding = gathering;
        HeldPlan held = evicting;
        if (binding != null) {
            follow(binding, now);
        } else if (held != null) {
            follow(held, now);
        } else if (census.needed() <= 1) {
            search.skip();
            reason.set("", now);
        } else if (census.incomplete().isPresent()) {
            search.skip();
            block(census.incomplete().orElseThrow(), now);
        } else if (mayPlan && isDue(now)) {
            plan(now);
        }
        if (gathering == null) {
            reason.announce(census, now);
        }
    }

    private boolean isDue(Instant now) {
        boolean changed = plannedAt != context.cache().notifier().version() || search.isDeferred();
        return now.isAfter(notBefore)
                && (now.isAfter(lastPlan.plus(RECHECK))
                        || (offers.areInALull(now)
                                && (offers.haveChanged() || (changed && now.isAfter(lastPlan.plus(BETWEEN_PLANS))))));
    }

    /** Whether kube-scheduler is just trying its members, so that its plan is moments away. */
    boolean isAboutToPlan(Instant now) {
        return offers.haveChanged()
                && offers.areComingIn(now)
                && gathering == null
                && evicting == null
                && isWaiting()
                && census.incomplete().isEmpty()
                && now.isAfter(notBefore);
    }

    private void plan(Instant now) {
        plannedAt = context.cache().notifier().version();
        lastPlan = now;
        List<GangMember> offered = offers.take(census.pending());
        if (offered.size() >= census.needed()) {
            switch (search.run(census, offered, now)) {
                case GangSearch.Result.Found(var placements, var members) -> start(placements, members, now);
                case GangSearch.Result.Blocked(String why) -> block(why, now);
                case GangSearch.Result.Deferred() -> {}
            }
            return;
        }
        search.skip();
        if (offers.areComingIn(now)) {
            offers.planAgain();
        } else {
            census.pending().stream()
                    .filter(offers::lacks)
                    .findFirst()
                    .ifPresent(absent -> block(GangReason.noNodeFor(name, absent.name(), GangReason.NOT_OFFERED), now));
        }
    }

    private void start(List<Placement> placements, List<GangMember> chosen, Instant now) {
        if (!offers.areFresh(now)
                && placements.stream()
                        .anyMatch(placement -> !placement.victims().isEmpty())) {
            offers.renew(now);
            census.pending().forEach(context.actions()::requeue);
            return;
        }
        HeldPlan plan = HeldPlan.take(context.cache(), context.evaluator(), context.index(), placements, now)
                .orElse(null);
        if (plan == null) {
            offers.planAgain();
            return;
        }
        inherited.forget();
        lastWrite = now;
        planned =
                chosen.stream().collect(Collectors.toMap(member -> member.pod().uid(), member -> member));
        evicting = plan;
        if (plan.victims().isEmpty() && plan.progress(now) == HeldPlan.Progress.READY) {
            gather(plan, now);
            return;
        }
        reason.set("its gang %s starts when all of it can: %s".formatted(name, plan.describe()), now);
        ClusterActions actions = context.actions();
        placements.forEach(placement -> placement.pods().forEach(pod -> actions.nominate(pod, placement.node())));
        if (!plan.victims().isEmpty()) {
            plan.announce("Its gang %s does not fit".formatted(name), actions);
            actions.evict(plan);
        }
    }

    private void follow(HeldPlan plan, Instant now) {
        Set<String> pending = census.pending().stream().map(PodInfo::uid).collect(Collectors.toSet());
        if (!pending.containsAll(planned.keySet())) {
            plan.release();
            context.actions().countWaste(ClusterActions.Waste.PreemptorGone, plan.evicted());
            evicting = null;
            return;
        }
        HeldPlan.Progress progress = plan.progress(now);
        if (progress == HeldPlan.Progress.READY) {
            gather(plan, now);
        } else if (progress != HeldPlan.Progress.WAITING) {
            offers.renew(now);
            evicting = null;
            rounds.abandon(plan, progress, context.actions());
        } else if (now.isAfter(lastWrite.plus(PATIENCE))) {
            // kube-scheduler may clear a nomination, which is all that another leader would go by.
            lastWrite = now;
            plan.placements()
                    .forEach(placement -> placement.pods().stream()
                            .filter(pod -> context.cache()
                                    .pod(pod.name())
                                    .filter(GangCensus::isNominated)
                                    .isEmpty())
                            .forEach(pod -> context.actions().nominate(pod, placement.node())));
        }
    }

    private void gather(HeldPlan plan, Instant now) {
        var next = new Gathering(context.cache(), context.evaluator(), plan, planned, now);
        gathering = next;
        evicting = null;
        reason.set("its gang %s is being bound".formatted(name), now);
        next.summon(context.actions());
    }

    private void follow(Gathering binding, Instant now) {
        Optional<String> failure = binding.failure(now);
        if (failure.isPresent()) {
            binding.release();
            offers.renew(now);
            rounds.count(binding.plan(), ClusterActions.Waste.GangNotBound, failure.get(), context.actions());
            Duration wait = Duration.ofMillis(250L << Math.min(failures++, 10));
            notBefore = now.plus(wait.compareTo(LONGEST_BACK_OFF) < 0 ? wait : LONGEST_BACK_OFF);
            reason.set("its gang %s could not be bound, and is tried again: %s".formatted(name, failure.get()), now);
            gathering = null;
            count().pending().forEach(pod -> context.actions().nominate(pod, ""));
        } else if (binding.isComplete()) {
            binding.release();
            failures = 0;
            count();
            gathering = null;
            context.actions().countGangStarted();
        }
    }

    /** A gang that waits reserves nothing, unless a leader before us had begun to make room for it. */
    private void block(String why, Instant now) {
        List<PodInfo> nominated = census.nominated();
        if (census.incomplete().isEmpty() && inherited.keep(nominated, now)) {
            reason.set(
                    "its gang %s starts when all of it can: room is reserved for it, and is free once the pods that are terminating there have ended"
                            .formatted(name),
                    now);
        } else if (reason.set(why, now) || now.isAfter(lastWrite.plus(PATIENCE))) {
            lastWrite = now;
            nominated.forEach(pod -> context.actions().nominate(pod, ""));
        }
    }
}
