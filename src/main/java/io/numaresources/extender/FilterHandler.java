package io.numaresources.extender;

import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.Preferences;
import io.numaresources.placement.Rejections;
import io.numaresources.placement.WaitingPods;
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
final class FilterHandler {
    static final String NOT_SYNCED = "the NUMA extender is still reading the cluster's state";

    private static final Logger LOG = LoggerFactory.getLogger(FilterHandler.class);

    private final ClusterLedger cache;
    private final Preferences preferences;
    private final Placer placer;
    private final WaitingPods waiting;
    private final LastBind lastBind;
    private final BooleanSupplier synced;
    private final InstantSource clock;

    FilterHandler(
            ClusterLedger cache,
            Preferences preferences,
            Placer placer,
            WaitingPods waiting,
            LastBind lastBind,
            BooleanSupplier synced,
            InstantSource clock) {
        this.cache = cache;
        this.preferences = preferences;
        this.placer = placer;
        this.waiting = waiting;
        this.lastBind = lastBind;
        this.synced = synced;
        this.clock = clock;
    }

    Wire.Filtered filter(Wire.Candidates request) throws InterruptedException {
        if (!synced.getAsBoolean()) {
            return new Wire.Filtered(List.of(), Map.of(), NOT_SYNCED);
        }
        lastBind.await();
        PodFacts pod = cache.facts(request.pod());
        Instant now = clock.instant();
        List<String> passed = placer.candidates(pod, request.nodes(), preferences.mayApplyTo(request.pod()), now);
        return passed.isEmpty() ? turnAway(pod, request.nodes(), now) : pass(pod, passed);
    }

    private Wire.Filtered pass(PodFacts pod, List<String> nodes) {
        if (pod.demand().needsAlignment()) {
            lastBind.expect(pod.uid());
        }
        waiting.remove(pod.name());
        LOG.debug("{} may go to {} nodes", pod.name(), nodes.size());
        return new Wire.Filtered(nodes, Map.of(), "");
    }

    /** Finds each node's reason, which kube-scheduler shows only when no node is left. */
    private Wire.Filtered turnAway(PodFacts pod, List<String> nodes, Instant now) {
        long version = cache.version();
        Map<String, Fit.Waits> rejected = HashMap.newHashMap(nodes.size());
        for (String node : nodes) {
            if (!(placer.fit(pod, node, now) instanceof Fit.Waits waits)) {
                // Room has appeared there since the first look.
                return pass(pod, List.of(node));
            }
            rejected.put(node, waits);
        }
        waiting.add(pod, rejected, version, now);
        Map<String, String> reasons = Rejections.texts(rejected);
        if (LOG.isDebugEnabled()) {
            LOG.debug("{} fits no node: {}", pod.name(), Set.copyOf(reasons.values()));
        }
        return new Wire.Filtered(List.of(), reasons, "");
    }
}
