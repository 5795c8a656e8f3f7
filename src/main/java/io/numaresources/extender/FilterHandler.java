package io.numaresources.extender;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.gang.Gangs;
import io.numaresources.scheduling.gang.NativeGroups;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import io.numaresources.scheduling.scoring.PodPreferences;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extender's filter verb: keeps the nodes whose kubelets will admit the pod. */
record FilterHandler(
        SchedulerCache cache,
        PodPreferences preferences,
        NodeEvaluator evaluator,
        UnschedulablePods waiting,
        PendingBind pendingBind,
        Planning planning,
        BooleanSupplier synced,
        InstantSource clock) {
    static final String NOT_SYNCED = "the NUMA extender is still reading the cluster's state";

    private static final Logger LOG = LoggerFactory.getLogger(FilterHandler.class);

    ExtenderApi.Filtered filter(ExtenderApi.Candidates request) throws InterruptedException {
        if (!synced.getAsBoolean()) {
            return new ExtenderApi.Filtered(List.of(), Map.of(), Map.of(), NOT_SYNCED);
        }
        pendingBind.await();
        PodInfo pod = cache.facts(request.pod());
        Instant now = clock.instant();
        GangLabel gang = GangLabel.of(request.pod().getMetadata());
        Gangs.Turn turn = gang == null
                ? new Gangs.Turn.Alone()
                : planning.gangs().filter(Applicant.of(request.pod(), pod), gang, request.nodes(), now);
        return switch (turn) {
            case Gangs.Turn.Goes(String node) -> ExtenderApi.Filtered.passing(List.of(node));
            case Gangs.Turn.Waits(String reason) -> {
                waiting.remove(pod.name());
                String text = "node(s) must wait, as " + reason;
                yield ExtenderApi.Filtered.rejecting(
                        request.nodes().stream().collect(Collectors.toMap(node -> node, _ -> text)),
                        Set.of(pod.node()));
            }
            case Gangs.Turn.Alone() -> alone(request, pod, now);
        };
    }

    private ExtenderApi.Filtered alone(ExtenderApi.Candidates request, PodInfo pod, Instant now) {
        Optional<PodName> group = NativeGroups.groupOf(request.pod());
        if (group.isPresent()) {
            Optional<String> node = planning.nativeGroups().hold(pod, group.get(), request.nodes(), now);
            return node.isPresent()
                    ? ExtenderApi.Filtered.passing(List.of(node.get()))
                    : turnAway(request, pod, false, now);
        }
        boolean preferred = preferences.mayApplyTo(request.pod());
        List<String> passed = evaluator.candidates(pod, request.nodes(), preferred, now);
        if (!passed.isEmpty() && waiting.keepRoomFrom(pod, now)) {
            passed = evaluator.candidates(pod, request.nodes(), preferred, now);
        }
        return passed.isEmpty() ? turnAway(request, pod, true, now) : pass(pod, passed);
    }

    private ExtenderApi.Filtered pass(PodInfo pod, List<String> nodes) {
        if (pod.demand().needsAlignment() || evaluator.keepsReplicasApart(pod)) {
            pendingBind.expect(pod.uid());
        }
        waiting.remove(pod.name());
        planning.preemptions().passed(pod);
        LOG.debug("{} may go to {} nodes", pod.name(), nodes.size());
        return ExtenderApi.Filtered.passing(nodes);
    }

    /**
     * Finds each node's reason, which kube-scheduler shows only when no node is left.
     *
     * @param single false for a member of a native PodGroup, which may neither preempt alone nor pass without a hold
     */
    private ExtenderApi.Filtered turnAway(ExtenderApi.Candidates request, PodInfo pod, boolean single, Instant now) {
        long version = cache.notifier().version();
        Map<String, FilterResult.Waits> rejected =
                HashMap.newHashMap(request.nodes().size());
        for (String node : request.nodes()) {
            FilterResult fit = evaluator.fit(pod, node, now);
            if (fit instanceof FilterResult.Fits && waiting.keepRoomFrom(pod, now)) {
                fit = evaluator.fit(pod, node, now);
            }
            if (fit instanceof FilterResult.Waits waits) {
                rejected.put(node, waits);
            } else if (single) {
                // Room has appeared there since the first look.
                return pass(pod, List.of(node));
            } else {
                rejected.put(node, FilterResult.Waits.everywhere("Gang", "its PodGroup does not fit as a whole"));
            }
        }
        if (single) {
            waiting.add(pod, rejected, version, now);
        } else {
            planning.nativeGroups().retryOnChange(pod);
        }
        Map<String, String> reasons =
                waiting.isBacklog() ? FilterMessages.summaries(rejected) : FilterMessages.texts(rejected);
        if (LOG.isDebugEnabled()) {
            LOG.debug("{} fits no node: {}", pod.name(), Set.copyOf(reasons.values()));
        }
        Set<String> mayHelp = single ? planning.preemptions().turnedAway(request.pod(), pod, rejected, now) : Set.of();
        planning.preemptions()
                .status(pod)
                .ifPresent(status -> FilterMessages.closest(rejected)
                        .ifPresent(
                                closest -> reasons.merge(closest.getKey(), status, (why, more) -> why + "; " + more)));
        // Before 1.38 kube-scheduler makes an error of a resolvable node on which it finds no victim of its own.
        boolean verbFollows = planning.preemption() == ExtenderSettings.Preemption.KUBE_SCHEDULER;
        return ExtenderApi.Filtered.rejecting(
                reasons,
                verbFollows
                        ? mayHelp
                        : mayHelp.stream().filter(pod.node()::equals).collect(Collectors.toSet()));
    }
}
