package io.numaresources.scheduling.planning;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One search for room, at one moment. It changes nothing, and is for one thread. */
public final class Planner {
    /** A pod that is still there this long after its grace period is not about to make room. */
    public static final Duration OVERDUE = Duration.ofSeconds(30);

    /** Like kube-scheduler, it stops at this many nodes, or a tenth of all, once it has a plan that breaks no budget. */
    public static final int ENOUGH_NODES = 100;

    /** After this many verdicts the remaining nodes are searched the quick way. */
    private static final int MOST_VERDICTS = 2_000;

    private record Prospect(String node, int lowestPriority) {}

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final PlanningIndex index;
    private final boolean choosesVictims;
    private final Instant now;
    private int verdicts;
    private boolean sawTransient;

    /** Unless it {@code choosesVictims}, it only accepts or refuses those of kube-scheduler. */
    public Planner(
            SchedulerCache cache, NodeEvaluator evaluator, PlanningIndex index, boolean choosesVictims, Instant now) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.index = index;
        this.choosesVictims = choosesVictims;
        this.now = now;
    }

    /** Whether the next report may allow a plan, or a cheaper one. */
    public boolean sawTransient() {
        return sawTransient;
    }

    /** The cheapest way to get the pod admitted. It has no victims if there is room, or pods that are ending will make it. */
    public Optional<Placement> preempt(Applicant applicant, Offer offer) {
        PodInfo pod = applicant.pod();
        var prospects = new ArrayList<Prospect>();
        List<String> nodes = offer.all();
        for (String name : nodes) {
            NodeInfo node = cache.node(name).orElse(null);
            if (node != null) {
                boolean mayHaveRoom = node.isLosingPods() || name.equals(pod.node());
                prospects.add(new Prospect(name, mayHaveRoom ? Integer.MIN_VALUE : node.lowestPriority()));
            }
        }
        prospects.sort(Comparator.comparingInt(Prospect::lowestPriority)
                .thenComparing(prospect -> !prospect.node().equals(pod.node())));
        Placement best = null;
        EvictionCost cost = null;
        int searched = 0;
        for (Prospect prospect : prospects) {
            boolean losing = prospect.lowestPriority() == Integer.MIN_VALUE;
            boolean goodEnough = cost != null
                    && cost.violations() == 0
                    && (cost.count() == 0
                            || prospect.lowestPriority() > cost.highestPriority()
                            || (!losing && searched >= Math.max(ENOUGH_NODES, nodes.size() / 10)));
            if (goodEnough || (!losing && prospect.lowestPriority() >= pod.priority())) {
                break;
            }
            searched++;
            Placement found = onNode(prospect.node(), List.of(applicant), offer, _ -> false, List.of(), cost)
                    .orElse(null);
            if (found != null) {
                best = found;
                cost = found.cost();
            }
        }
        return Optional.ofNullable(best);
    }

    /**
     * The cheapest way to get all these pods admitted on one node.
     *
     * @param offer to the last of them
     * @param own tells by uid whose reservations are not in the way
     * @param elsewhere the plan's victims on other nodes
     */
    public Optional<Placement> onNode(
            String name,
            List<Applicant> applicants,
            Offer offer,
            Predicate<String> own,
            List<Evictable> elsewhere,
            @Nullable EvictionCost below) {
        NodeSnapshot snapshot = cache.snapshot(name);
        NodeInfo node = snapshot.info().orElse(null);
        if (node == null || node.inputs().pods().stream().anyMatch(this::isOverdue)) {
            return Optional.empty();
        }
        var required = new ArrayList<Evictable>();
        var optional = new ArrayList<Evictable>();
        if (!sortVictims(node, applicants, offer.victimsOn(name), required, optional)) {
            return Optional.empty();
        }
        List<PodInfo> pods = applicants.stream().map(Applicant::pod).toList();
        Predicate<List<Evictable>> admits = victims -> {
            Set<String> uids = new Placement(name, pods, victims).victimUids();
            verdicts++;
            FilterResult fit = evaluator.fitTogether(pods, snapshot, own.or(uids::contains), true, now);
            sawTransient |= fit.isTransient();
            return fit instanceof FilterResult.Fits;
        };
        return new VictimSearch(node.settled(), pods, required, optional, elsewhere, admits)
                .cheapest(below, verdicts < MOST_VERDICTS)
                .map(victims -> new Placement(name, pods, victims));
    }

    /** Returns false if one of kube-scheduler's victims must go and cannot be chosen. */
    private boolean sortVictims(
            NodeInfo node,
            List<Applicant> applicants,
            Set<String> proposed,
            List<Evictable> required,
            List<Evictable> optional) {
        Applicant last = applicants.getLast();
        int priority = applicants.stream()
                .mapToInt(each -> each.mayPreempt() ? each.pod().priority() : Integer.MIN_VALUE)
                .min()
                .orElseThrow();
        // kube-scheduler's own choice is exact for a pod that is not aligned.
        boolean chooses = choosesVictims
                && (applicants.size() > 1
                        || last.pod().demand().needsAlignment()
                        || last.details().gang() != null);
        for (PodInfo pod : node.inputs().pods()) {
            if (!pod.isLive() || pod.terminating() || pod.priority() >= priority) {
                continue;
            }
            PodDetails details = index.of(pod.name());
            boolean mustGo = proposed.contains(pod.uid())
                    && (!chooses || applicants.stream().anyMatch(each -> each.mayConflictWith(pod.name(), details)));
            // Its zones are not known yet, so neither is what its end would free.
            boolean inFlight =
                    pod.role() == PodInfo.Role.RESERVATION || node.uncovered().contains(pod);
            sawTransient |= inFlight;
            boolean mayGo = !inFlight
                    && pod.role() != PodInfo.Role.MIRROR
                    && applicants.stream().noneMatch(each -> each.needs(pod.name(), details));
            if (mustGo && !mayGo) {
                return false;
            }
            if (mustGo || (chooses && mayGo)) {
                (mustGo ? required : optional)
                        .add(new Evictable(pod, index.budgets().covering(pod.name(), details)));
            }
        }
        return true;
    }

    /** The node's kubelet does not stop it, so evicting more there would free nothing. */
    private boolean isOverdue(PodInfo pod) {
        Instant deletion = pod.isEnding() ? index.of(pod.name()).deletion() : null;
        return deletion != null && deletion.plus(OVERDUE).isBefore(now);
    }
}
