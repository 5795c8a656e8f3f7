package io.numaresources.scheduling.preemption;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.k8s.PodName;
import io.numaresources.k8s.Quantities;
import io.numaresources.k8s.ShortText;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.Holds;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.EvictionCost;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A plan whose room is held in the cache while its victims end. It is for one thread at a time. */
public final class HeldPlan {
    /** Time enough to delete the victims. kube-scheduler tells nobody if it fails to. */
    private static final Duration DELETING = Duration.ofSeconds(20);

    /** Where the plan stands. */
    public enum Progress {
        /** Victims, or other pods on their way out, are still there. */
        WAITING,
        READY,
        /** A pod of ours with a higher priority has the room now. */
        OUTRANKED,
        ROOM_TAKEN,
        TIMED_OUT,
        REFUSED
    }

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final List<Placement> placements;
    private final Set<String> uids;
    private final Instant taken;
    private final Instant deadline;
    private final Map<String, Progress> byNode = new HashMap<>();
    private long judgedAt = -1;
    private volatile @Nullable String refusal;
    private volatile boolean released;

    private HeldPlan(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            List<Placement> placements,
            Instant taken,
            Instant deadline) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.placements = placements;
        this.taken = taken;
        this.deadline = deadline;
        uids = pods().stream().map(PodInfo::uid).collect(Collectors.toSet());
    }

    /** Holds all the plan's room, or none if some of it has gone since it was planned. */
    public static Optional<HeldPlan> take(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            PlanningIndex index,
            List<Placement> placements,
            Instant now) {
        Instant lastEnd = placements.stream()
                .flatMap(placement -> Stream.concat(
                        placement.victimPods().stream(),
                        cache.snapshot(placement.node()).pods().stream().filter(PodInfo::isEnding)))
                .map(pod -> index.of(pod.name()))
                .map(details -> requireNonNullElse(details.deletion(), now.plus(details.grace())))
                .reduce(now, BinaryOperator.maxBy(Comparator.naturalOrder()));
        var plan = new HeldPlan(cache, evaluator, placements, now, lastEnd.plus(Planner.OVERDUE));
        if (!placements.stream().allMatch(plan::hold)) {
            plan.release();
            return Optional.empty();
        }
        plan.victims().forEach(victim -> index.budgets().charge(victim.name(), index.of(victim.name())));
        return Optional.of(plan);
    }

    private boolean hold(Placement placement) {
        Set<String> victims = placement.victimUids();
        List<Reservation> holds = placement.pods().stream()
                .map(pod -> Reservation.yielding(pod, placement.node(), victims, deadline))
                .toList();
        for (int tries = 0; tries < Holds.TRIES_ON_A_BUSY_NODE; tries++) {
            NodeSnapshot node = cache.snapshot(placement.node());
            if (!(evaluator.fitTogether(
                            placement.pods(), node, uid -> uids.contains(uid) || victims.contains(uid), true, taken)
                    instanceof FilterResult.Fits)) {
                return false;
            }
            if (cache.holds().tryTake(node, holds)) {
                return true;
            }
        }
        return false;
    }

    public List<Placement> placements() {
        return placements;
    }

    public List<PodInfo> pods() {
        return placements.stream()
                .flatMap(placement -> placement.pods().stream())
                .toList();
    }

    public List<PodInfo> victims() {
        return placements.stream()
                .flatMap(placement -> placement.victimPods().stream())
                .toList();
    }

    /** Any thread may ask. No more victims are evicted for a plan that is. */
    public boolean isOver() {
        return released || refusal != null;
    }

    /** The victims that have ended or are ending. */
    public int evicted() {
        return (int) victims().stream().filter(victim -> !stillRuns(victim)).count();
    }

    public void release() {
        released = true;
        uids.forEach(cache.holds()::release);
    }

    /** Any thread may call this. */
    public void refuse(String why) {
        refusal = why;
    }

    /** Counts the preemption, and gives the first pod the Event that names the victims. */
    public void announce(String cause, ClusterActions actions) {
        actions.countPreemption(victims().size());
        actions.event(pods().getFirst(), false, "Preempting", "%s as things are, so %s.".formatted(cause, describe()));
    }

    /** Says what it waits for, in words that do not change while it does. */
    public String describe() {
        List<PodName> victims = victims().stream().map(PodInfo::name).toList();
        String where = placements.size() == 1 ? placements.getFirst().node() : placements.size() + " nodes";
        int violations = EvictionCost.of(
                        placements.stream()
                                .flatMap(placement -> placement.victims().stream())
                                .toList(),
                        List.of())
                .violations();
        return "room on %s is reserved for it, and is free once %s ended%s"
                .formatted(
                        where,
                        victims.isEmpty()
                                ? "the pods that are terminating there have"
                                : "the preempted %s %s"
                                        .formatted(ShortText.some(victims), victims.size() == 1 ? "has" : "have"),
                        violations == 0 ? "" : " (no choice of victims kept every disruption budget)");
    }

    /** Why a plan that ended so did not work. */
    public String describe(Progress end) {
        return switch (end) {
            case REFUSED -> "the API server refused to evict a victim: " + refusal;
            case TIMED_OUT -> "its victims did not end in time, or kube-scheduler no longer offers the node";
            case OUTRANKED -> "a pod of higher priority took its room";
            case ROOM_TAKEN, WAITING, READY ->
                "another scheduler's pod took its room (label the victims' namespace numaresources.io/scheduler=enabled to prevent that)";
        };
    }

    public Progress progress(Instant now) {
        if (refusal != null) {
            return Progress.REFUSED;
        }
        long version = cache.notifier().version();
        for (Placement placement : placements) {
            if (!byNode.containsKey(placement.node()) || cache.hasChangedSince(placement.node(), judgedAt)) {
                byNode.put(placement.node(), judge(placement, now));
            }
        }
        judgedAt = version;
        Set<Progress> all = Set.copyOf(byNode.values());
        if (all.contains(Progress.ROOM_TAKEN) || all.contains(Progress.OUTRANKED)) {
            return all.contains(Progress.ROOM_TAKEN) ? Progress.ROOM_TAKEN : Progress.OUTRANKED;
        }
        if (now.isAfter(deadline)
                || (now.isAfter(taken.plus(DELETING)) && victims().stream().anyMatch(this::stillRuns))) {
            return Progress.TIMED_OUT;
        }
        return all.contains(Progress.WAITING) ? Progress.WAITING : Progress.READY;
    }

    private Progress judge(Placement placement, Instant now) {
        NodeSnapshot node = cache.snapshot(placement.node());
        if (evaluator.fitTogether(placement.pods(), node, uids::contains, false, now) instanceof FilterResult.Fits) {
            return kubeSchedulerAgrees(placement, node.info().orElseThrow()) ? Progress.READY : Progress.WAITING;
        }
        if (!hasNoRoom(placement, node, uids::contains, now)) {
            return Progress.WAITING;
        }
        PodInfo own = placement.pods().getFirst();
        Set<String> betters = node.pods().stream()
                .filter(pod -> pod.priority() > own.priority()
                        && evaluator.schedulerNames().contains(pod.scheduler())
                        && (pod.stage() == PodInfo.Stage.PENDING
                                || !pod.observed().isBefore(taken)))
                .map(PodInfo::uid)
                .collect(Collectors.toSet());
        return hasNoRoom(placement, node, uid -> uids.contains(uid) || betters.contains(uid), now)
                ? Progress.ROOM_TAKEN
                : Progress.OUTRANKED;
    }

    private boolean hasNoRoom(Placement placement, NodeSnapshot node, Predicate<String> gone, Instant now) {
        return evaluator.fitTogether(placement.pods(), node, gone, true, now).lacksRoom();
    }

    /**
     * kube-scheduler counts a victim until it has gone, with its host ports and labels. It also counts the pods that are nominated
     * to the node on top of their own victims.
     */
    private boolean kubeSchedulerAgrees(Placement placement, NodeInfo node) {
        Set<String> victims = placement.victimUids();
        if (node.inputs().pods().stream().anyMatch(pod -> pod.isLive() && victims.contains(pod.uid()))) {
            return false;
        }
        int priority = placement.pods().getFirst().priority();
        List<PodInfo> claims = Stream.concat(
                        node.nominated().stream()
                                .filter(other -> !uids.contains(other.uid()) && other.priority() >= priority),
                        placement.pods().stream())
                .toList();
        var requested = new HashMap<>(node.requested());
        claims.forEach(pod -> Quantities.addTo(requested, pod.demand().requests()));
        Map<String, Long> allocatable = node.inputs().node().allocatable();
        // DRA may serve a resource that the node does not have.
        return !node.isLosingPods()
                || placement.pods().stream()
                        .flatMap(pod -> pod.demand().requests().keySet().stream())
                        .allMatch(resource -> allocatable.getOrDefault(resource, 0L) == 0
                                || requested.getOrDefault(resource, 0L) <= allocatable.getOrDefault(resource, 0L));
    }

    private boolean stillRuns(PodInfo victim) {
        return cache.pod(victim.name())
                .filter(pod -> pod.uid().equals(victim.uid()) && pod.isLive() && !pod.terminating())
                .isPresent();
    }
}
