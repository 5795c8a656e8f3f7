package io.numaresources.extender;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import io.numaresources.scheduling.scoring.PodPreferences;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extender's filter verb: keeps the nodes whose kubelets will admit the pod. */
record FilterHandler(
        SchedulerCache cache,
        PodPreferences preferences,
        NodeEvaluator evaluator,
        UnschedulablePods waiting,
        PendingBind pendingBind,
        BooleanSupplier synced,
        InstantSource clock) {
    static final String NOT_SYNCED = "the NUMA extender is still reading the cluster's state";

    private static final Logger LOG = LoggerFactory.getLogger(FilterHandler.class);

    ExtenderApi.Filtered filter(ExtenderApi.Candidates request) throws InterruptedException {
        if (!synced.getAsBoolean()) {
            return new ExtenderApi.Filtered(List.of(), Map.of(), NOT_SYNCED);
        }
        pendingBind.await();
        PodInfo pod = cache.facts(request.pod());
        Instant now = clock.instant();
        List<String> passed = evaluator.candidates(pod, request.nodes(), preferences.mayApplyTo(request.pod()), now);
        return passed.isEmpty() ? turnAway(pod, request.nodes(), now) : pass(pod, passed);
    }

    private ExtenderApi.Filtered pass(PodInfo pod, List<String> nodes) {
        if (pod.demand().needsAlignment()) {
            pendingBind.expect(pod.uid());
        }
        waiting.remove(pod.name());
        LOG.debug("{} may go to {} nodes", pod.name(), nodes.size());
        return new ExtenderApi.Filtered(nodes, Map.of(), "");
    }

    /** Finds each node's reason, which kube-scheduler shows only when no node is left. */
    private ExtenderApi.Filtered turnAway(PodInfo pod, List<String> nodes, Instant now) {
        long version = cache.notifier().version();
        Map<String, FilterResult.Waits> rejected = HashMap.newHashMap(nodes.size());
        for (String node : nodes) {
            if (!(evaluator.fit(pod, node, now) instanceof FilterResult.Waits waits)) {
                // Room has appeared there since the first look.
                return pass(pod, List.of(node));
            }
            rejected.put(node, waits);
        }
        waiting.add(pod, rejected, version, now);
        Map<String, String> reasons = FilterMessages.texts(rejected);
        if (LOG.isDebugEnabled()) {
            LOG.debug("{} fits no node: {}", pod.name(), Set.copyOf(reasons.values()));
        }
        return new ExtenderApi.Filtered(List.of(), reasons, "");
    }
}
