package io.numaresources.scheduling;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Projection;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.fastpath.FastPathNode;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import io.numaresources.scheduling.scoring.NodeScores;
import io.numaresources.scheduling.scoring.Scorer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The filter and the scores of one scheduler, over the cache. Any thread may use it. */
public final class NodeEvaluator {
    /** In place of a score, for a node that cannot take the pod now. */
    public static final int WAITS = -1;

    private static final FilterResult.Waits RESTART_RISK = new FilterResult.Waits(
            FilterResult.Waits.Kind.CLOSED,
            "RestartRisk",
            "node(s) would have a pod that a kubelet restart kills",
            () -> "a container would hold more CPUs than the node has left, so a kubelet restart would kill it,"
                    + " and restartSafety is Require",
            1);

    private final SchedulerCache cache;
    private final boolean requireRestartSafety;
    private final Scorer scorer;
    private final ChangedNodes changes;
    private final Map<String, FastPathNode> quietNodes = new ConcurrentHashMap<>();

    public NodeEvaluator(SchedulerCache cache, ExtenderSettings settings) {
        this.cache = cache;
        this.requireRestartSafety = settings.requireRestartSafety();
        this.scorer = new Scorer(settings.strategy(), settings.resourceWeights());
        this.changes = cache.follow();
    }

    public FilterResult fit(PodInfo pod, String node, Instant now) {
        return fit(pod, cache.snapshot(node), now);
    }

    /** The verdict for a bind. By now kube-scheduler must have made the claim for what it leaves to DRA. */
    public FilterResult fitToBind(PodInfo pod, NodeSnapshot node, Instant now) {
        boolean lacksClaim = node.info()
                .filter(found -> found.extendedResources().leavesToDra(pod.demand()))
                .isPresent();
        return lacksClaim
                ? FilterResult.Waits.inFlight(
                        "no device plugin offers the pod's extended resource, and its status shows no DRA claim for it")
                : fit(pod, node, now);
    }

    /**
     * The verdict on pods that are bound together, in any order.
     *
     * @param gone tells by uid which pods have ended by then; the room that is kept for these pods is theirs in any case
     * @param settled whether all that is on its way out has gone too
     */
    public FilterResult fitTogether(
            List<PodInfo> pods, NodeSnapshot node, Predicate<String> gone, boolean settled, Instant now) {
        Set<String> own = pods.stream().map(PodInfo::uid).collect(Collectors.toSet());
        var projection = new Projection(gone.or(own::contains), settled, pods.subList(0, pods.size() - 1));
        return withRestartSafety(node.fit(pods.getLast(), projection, now));
    }

    public FilterResult fit(PodInfo pod, NodeSnapshot node, Instant now) {
        Optional<String> elsewhere = cache.reservedNode(pod)
                .filter(reserved -> node.facts()
                        .filter(facts -> !facts.name().equals(reserved))
                        .isPresent());
        return elsewhere.isPresent()
                ? FilterResult.Waits.reservedOn(elsewhere.get())
                : withRestartSafety(node.fit(pod, now));
    }

    private FilterResult withRestartSafety(FilterResult fit) {
        return requireRestartSafety && fit instanceof FilterResult.Fits fits && !fits.restartSafe()
                ? RESTART_RISK
                : fit;
    }

    /** For each node in their order, 0 to 10 or {@link #WAITS}. */
    public int[] scores(PodInfo pod, List<String> nodes, Instant now) {
        return nodeScores(pod, nodes, now).scores;
    }

    /** The nodes that can take the pod now. Of many, and with no preference in play, only those that could win. */
    public List<String> candidates(PodInfo pod, List<String> nodes, boolean preferencesApply, Instant now) {
        NodeScores nodeScores = nodeScores(pod, nodes, now);
        long[] requests = scorer.requests(pod.demand());
        // Pods that ask for nothing that is weighed would never change the list, and all go to the same few nodes.
        boolean weightless = Arrays.stream(requests).allMatch(amount -> amount == 0);
        return preferencesApply || weightless || nodes.size() <= NodeScores.SHORTLIST
                ? nodeScores.fitting()
                : nodeScores.shortlist(
                        load -> scorer.tieBreak(load, requests), pod.uid().hashCode());
    }

    private NodeScores nodeScores(PodInfo pod, List<String> nodes, Instant now) {
        changes.take().forEach(quietNodes::remove);
        var vector = new PodRequestVector(pod.demand());
        boolean reserved = cache.reservedNode(pod).isPresent();
        var nodeScores = new NodeScores(nodes);
        for (int i = 0; i < nodes.size(); i++) {
            String node = nodes.get(i);
            FastPathNode quiet = reserved ? null : quiet(node, now);
            OptionalInt quick = quiet == null ? OptionalInt.empty() : quiet.fastPath(vector, scorer);
            nodeScores.scores[i] = quick.isPresent() ? quick.getAsInt() : score(pod, vector, node, now);
            nodeScores.loads[i] = quiet != null
                    ? quiet.load
                    : cache.node(node).map(scorer::load).orElse(null);
        }
        return nodeScores;
    }

    /** Null for a node that needs the full verdict for every pod. */
    private @Nullable FastPathNode quiet(String node, Instant now) {
        FastPathNode known = quietNodes.get(node);
        if (known != null && cache.isLatest(known.snapshot)) {
            return known;
        }
        NodeSnapshot snapshot = cache.snapshot(node);
        return quietNodes.compute(
                node,
                (_, _) -> snapshot.ifQuiet()
                        .map(info -> new FastPathNode(snapshot, info, scorer, now))
                        .orElse(null));
    }

    /** From the full verdict. */
    int score(PodInfo pod, PodRequestVector vector, String node, Instant now) {
        NodeSnapshot snapshot = cache.snapshot(node);
        return fit(pod, snapshot, now) instanceof FilterResult.Fits fits
                ? scorer.score(snapshot.info().orElseThrow(), vector, fits)
                : WAITS;
    }
}
