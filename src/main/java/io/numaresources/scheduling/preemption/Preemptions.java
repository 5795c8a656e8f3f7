package io.numaresources.scheduling.preemption;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The preemptions of single pods. kube-scheduler calls the preempt verb only if evicting helps its own filters, or from 1.38
 * on. A pod that it does not ask about is planned a moment after our filter turned it away, and we evict.
 */
public final class Preemptions {
    /** The verb follows the filter within this time, if it comes at all. */
    private static final Duration VERBS_TURN = Duration.ofMillis(200);

    /** For this long a node whose report is behind is waited for, as it may have room or cheaper victims. */
    private static final Duration NEXT_REPORT = Duration.ofSeconds(2);

    private static final Duration LONGEST_DEFERRAL = Duration.ofSeconds(1);
    private static final Duration BETWEEN_WRITES = Duration.ofSeconds(1);

    /** A pod that our filter has turned away. */
    private record Request(Applicant applicant, Offer offer, boolean sawTransient, Instant first, Instant due) {}

    private static final class Running {
        final HeldPlan plan;
        final PodInfo pod;
        final String node;
        Instant lastWrite;

        Running(HeldPlan plan, Instant now) {
            this.plan = plan;
            pod = plan.pods().getFirst();
            node = plan.placements().getFirst().node();
            lastWrite = now;
        }
    }

    private record Failures(PodInfo pod, PreemptionRounds rounds) {}

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final PlanningIndex index;
    private final ClusterActions actions;
    private final boolean enabled;
    private final Map<String, Request> requests = new ConcurrentHashMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private final Map<String, Failures> failures = new ConcurrentHashMap<>();

    /** Unless it is {@code enabled}, it only vets the victims that kube-scheduler has chosen. */
    public Preemptions(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            PlanningIndex index,
            ClusterActions actions,
            boolean enabled) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.index = index;
        this.actions = actions;
        this.enabled = enabled;
    }

    /** Notes that the filter turned the pod away. Returns the nodes on which evicting may help, or has. */
    public Set<String> turnedAway(Pod given, PodInfo pod, Map<String, FilterResult.Waits> rejected, Instant now) {
        Running plan = running.get(pod.uid());
        if (plan != null) {
            return Set.of(plan.node);
        }
        Set<String> nodes =
                !enabled || (pod.node().isEmpty() && !cache.podIndex().hasPodsBelow(pod.priority()))
                        ? Set.of()
                        : rejected.keySet().stream()
                                .filter(name -> name.equals(pod.node())
                                        || cache.node(name)
                                                .filter(node -> node.lowestPriority() < pod.priority())
                                                .isPresent())
                                .collect(Collectors.toSet());
        if (nodes.isEmpty() || exhausted(pod).isPresent()) {
            return Set.of();
        }
        Applicant applicant = Applicant.of(given, pod);
        if (!applicant.mayPreempt()) {
            return Set.of();
        }
        boolean sawTransient = rejected.values().stream().anyMatch(FilterResult::isTransient);
        var offer = new Offer(Set.copyOf(rejected.keySet()), Map.of());
        requests.compute(
                pod.uid(),
                (_, earlier) -> new Request(
                        applicant,
                        offer,
                        sawTransient,
                        earlier == null ? now : earlier.first(),
                        earlier == null ? now.plus(VERBS_TURN) : earlier.due()));
        return nodes;
    }

    public void passed(PodInfo pod) {
        requests.remove(pod.uid());
    }

    /** What the pod's message should say of its preemption. */
    public Optional<String> status(PodInfo pod) {
        return Optional.ofNullable(running.get(pod.uid()))
                .map(found -> found.plan.describe())
                .or(() -> exhausted(pod));
    }

    /** Answers the preempt verb, after which kube-scheduler evicts. Empty means that nobody is to be evicted now. */
    public synchronized Optional<Placement> answer(
            Applicant applicant, Map<String, Set<String>> proposed, Instant now) {
        if (running.containsKey(applicant.uid()) || exhausted(applicant.pod()).isPresent()) {
            return Optional.empty();
        }
        Request filtered = requests.remove(applicant.uid());
        var request = filtered == null
                ? new Request(applicant, new Offer(Set.of(), proposed), false, now, now)
                : new Request(
                        applicant,
                        new Offer(filtered.offer().nodes(), proposed),
                        filtered.sawTransient(),
                        filtered.first(),
                        now);
        return start(request, now)
                .map(plan -> plan.placements().getFirst())
                .filter(placement -> !placement.victims().isEmpty());
    }

    public boolean isIdle() {
        return requests.isEmpty() && running.isEmpty();
    }

    /** Follows the plans that run, and makes those that are due. Call it often. */
    public void advance(Instant now) {
        running.values().forEach(plan -> follow(plan, now));
        failures.values().removeIf(failed -> !cache.isPending(failed.pod()));
        requests.values().stream()
                .filter(request -> !now.isBefore(request.due()))
                .sorted(Comparator.comparing(request -> request.applicant().pod(), PodInfo.MOST_IMPORTANT_FIRST))
                .forEach(request -> act(request.applicant().uid(), now));
    }

    private synchronized void act(String uid, Instant now) {
        Request request = requests.remove(uid);
        if (request != null && !running.containsKey(uid)) {
            start(request, now).ifPresent(plan -> {
                // The nomination is what another leader would go by.
                actions.nominate(
                        request.applicant().pod(), plan.placements().getFirst().node());
                actions.evict(plan);
            });
        }
    }

    private Optional<HeldPlan> start(Request request, Instant now) {
        PodInfo pod = request.applicant().pod();
        boolean patient = now.isBefore(request.first().plus(NEXT_REPORT));
        if (!cache.isPending(pod) || cache.reservedNode(pod).isPresent()) {
            return patient && cache.pod(pod.name()).isEmpty() ? defer(request, now) : Optional.empty();
        }
        if (cache.pod(pod.name()).filter(PodInfo::terminating).isPresent()) {
            return Optional.empty();
        }
        if (!evaluator
                .candidates(pod, List.copyOf(request.offer().nodes()), false, now)
                .isEmpty()) {
            // Room has appeared since the filter, and the requeuer sees to that.
            return Optional.empty();
        }
        var planner = new Planner(cache, evaluator, index, enabled, now);
        Optional<Placement> placement = planner.preempt(request.applicant(), request.offer());
        boolean evicts = placement.filter(found -> !found.victims().isEmpty()).isPresent();
        boolean mayImprove = request.sawTransient() || planner.sawTransient();
        if (patient && mayImprove && (evicts || placement.isEmpty())) {
            return defer(request, now);
        }
        if (placement.isEmpty()) {
            if (!pod.node().isEmpty()) {
                actions.nominate(pod, "");
            } else if (mayImprove) {
                actions.requeue(pod);
            }
            return Optional.empty();
        }
        HeldPlan plan = HeldPlan.take(cache, evaluator, index, List.of(placement.get()), now)
                .orElse(null);
        if (plan == null) {
            return defer(request, now);
        }
        running.put(pod.uid(), new Running(plan, now));
        if (evicts) {
            plan.announce("No node admits it", actions);
        }
        return Optional.of(plan);
    }

    /** Each wait is as long as all before it, so that a pod that no eviction helps is not planned again and again. */
    private Optional<HeldPlan> defer(Request request, Instant now) {
        Duration waited = Duration.between(request.first(), now);
        Duration wait =
                Duration.ofMillis(Math.clamp(waited.toMillis(), VERBS_TURN.toMillis(), LONGEST_DEFERRAL.toMillis()));
        requests.putIfAbsent(
                request.applicant().uid(),
                new Request(
                        request.applicant(),
                        request.offer(),
                        request.sawTransient()
                                && request.offer().nodes().stream()
                                        .anyMatch(node -> evaluator
                                                .fit(request.applicant().pod(), node, now)
                                                .isTransient()),
                        request.first(),
                        now.plus(wait)));
        return Optional.empty();
    }

    private synchronized void follow(Running found, Instant now) {
        PodInfo latest = cache.pod(found.pod.name())
                .filter(pod -> pod.uid().equals(found.pod.uid()) && !pod.terminating())
                .orElse(null);
        if (latest == null || latest.stage() != PodInfo.Stage.PENDING) {
            running.remove(found.pod.uid());
            found.plan.release();
            if (latest == null || !latest.node().equals(found.node)) {
                actions.countWaste(
                        latest == null ? ClusterActions.Waste.PreemptorGone : ClusterActions.Waste.BoundElsewhere,
                        found.plan.evicted());
            }
            return;
        }
        if (cache.reservedNode(latest).isPresent()) {
            return;
        }
        HeldPlan.Progress progress = found.plan.progress(now);
        if (progress != HeldPlan.Progress.WAITING && progress != HeldPlan.Progress.READY) {
            running.remove(found.pod.uid());
            failures.computeIfAbsent(found.pod.uid(), _ -> new Failures(found.pod, new PreemptionRounds()))
                    .rounds()
                    .abandon(found.plan, progress, actions);
        } else if ((progress == HeldPlan.Progress.READY || !latest.node().equals(found.node))
                && now.isAfter(found.lastWrite.plus(BETWEEN_WRITES))) {
            // kube-scheduler may clear a nomination, and does not retry a pod for a report.
            found.lastWrite = now;
            actions.nominate(found.pod, found.node);
        }
    }

    private Optional<String> exhausted(PodInfo pod) {
        return Optional.ofNullable(failures.get(pod.uid()))
                .flatMap(failed -> failed.rounds().exhausted());
    }
}
