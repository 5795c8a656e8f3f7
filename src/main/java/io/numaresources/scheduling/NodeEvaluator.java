package io.numaresources.scheduling;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.fastpath.FastPathNode;
import io.numaresources.scheduling.scoring.NodeScores;
import io.numaresources.scheduling.scoring.NodeUtilization;
import io.numaresources.scheduling.scoring.ScoreRequest;
import io.numaresources.scheduling.scoring.Scorer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link NodeFilter} that also ranks many nodes at once. It follows the cache for good, and any thread may use it. */
public final class NodeEvaluator extends NodeFilter {
    /** In place of a score, for a node that cannot take the pod now. */
    public static final int WAITS = -1;

    private final Scorer scorer;
    private final Map<String, Scorer> byProfile;

    private final Map<List<Object>, ScoreRequest> requests = new HashMap<>();
    private final ChangedNodes changes;
    private final Map<String, FastPathNode> counted = new ConcurrentHashMap<>();

    /** A node that has this score if the full verdict lets the pod go there; NaN if the counts do not tell. */
    private record Unsure(int index, FastPathNode node, double atBest) {}

    public NodeEvaluator(SchedulerCache cache, ExtenderSettings settings) {
        super(cache, settings);
        this.scorer = new Scorer(settings.strategy(), settings.resourceWeights());
        this.byProfile = settings.profiles().stream()
                .collect(Collectors.toMap(
                        ExtenderSettings.Profile::schedulerName,
                        profile -> new Scorer(profile.strategy(), profile.resourceWeights())));

        this.changes = cache.follow();
    }

    /** For each node in their order, a number that is higher for a better node, or {@link #WAITS}. */
    public double[] scores(PodInfo pod, List<String> nodes, Instant now) {
        return nodeScores(pod, nodes, false, now).scores;
    }

    /** The nodes that can take the pod now. With no preference in play, only those that could win. */
    public List<String> candidates(PodInfo pod, List<String> nodes, boolean preferencesApply, Instant now) {
        NodeScores nodeScores = nodeScores(pod, nodes, !preferencesApply, now);
        return preferencesApply
                ? nodeScores.fitting()
                : nodeScores.shortlist(pod.uid().hashCode());
    }

    /** The node that a pod with no preferences would get. */
    public Optional<String> best(PodInfo pod, List<String> nodes, Instant now) {
        return nodeScores(pod, nodes, true, now).best();
    }

    /** Whether the pod avoids a node that has all its fellow replicas. */
    public boolean keepsReplicasApart(PodInfo pod) {
        return !pod.metadata().replicaOf().isEmpty() && scorerOf(pod).isLeastFragmented();
    }

    private Scorer scorerOf(PodInfo pod) {
        return byProfile.getOrDefault(pod.scheduler(), scorer);
    }

    /** With {@code onlyTheBest}, a node that needs the full verdict may be left out if it could not win. */
    private NodeScores nodeScores(PodInfo pod, List<String> nodes, boolean onlyTheBest, Instant now) {
        synchronized (counted) {
            changes.take().forEach(counted::remove);
        }
        ScoreRequest request = request(pod);
        ZonePolicy policy = pod.metadata().policy();
        boolean likeAnyOther = cache.reservedNode(pod).isEmpty() && policy.fault() == null;
        boolean insists = policy.topology() != KubeletPolicy.Alignment.NONE;
        boolean mayRepel = cache.podIndex().mayRepel(pod);
        int crowded = keepsReplicasApart(pod)
                ? cache.podIndex().soleNodeOfReplicas(pod).map(nodes::indexOf).orElse(-1)
                : -1;
        var result = new NodeScores(nodes, request, crowded);
        var unsure = new ArrayList<Unsure>();
        for (int i = 0; i < nodes.size(); i++) {
            FastPathNode node = counted(nodes.get(i), now);
            if (node == null) {
                continue;
            }
            double score = likeAnyOther ? node.score(request) : Double.NaN;
            boolean byDemand = likeAnyOther && node.quiet && !insists && !(mayRepel && node.info.repels(pod));
            if (byDemand && Double.isNaN(score)) {
                score = node.remember(request, score(pod, request, node.snapshot, node.load, now));
            }
            if (byDemand || score == WAITS) {
                result.put(i, score, node.load);
            } else {
                unsure.add(new Unsure(i, node, score));
            }
        }
        unsure.sort(Comparator.comparingDouble(Unsure::atBest).reversed());
        for (Unsure each : unsure) {
            if (!onlyTheBest || result.couldWin(each.atBest, each.node.load)) {
                result.put(each.index, score(pod, request, each.node.snapshot, each.node.load, now), each.node.load);
            }
        }
        return result;
    }

    private ScoreRequest request(PodInfo pod) {
        Scorer own = scorerOf(pod);
        WorkloadMix mix = own.isLeastFragmented() ? cache.podIndex().mix() : WorkloadMix.NONE;
        List<Object> key = List.of(pod.demand(), own, mix);
        synchronized (requests) {
            if (requests.size() == FastPathNode.REMEMBERED && !requests.containsKey(key)) {
                requests.clear();
            }
            return requests.computeIfAbsent(key, _ -> new ScoreRequest(pod.demand(), own, mix, requests.size()));
        }
    }

    /** Null for a node that does not exist. */
    private @Nullable FastPathNode counted(String node, Instant now) {
        FastPathNode known = counted.get(node);
        if (known != null && (known.quiet || cache.isLatest(known.snapshot))) {
            return known;
        }
        NodeSnapshot snapshot = cache.snapshot(node);
        FastPathNode made = snapshot.info()
                .map(info -> new FastPathNode(snapshot, info, now))
                .orElse(null);
        if (made != null) {
            counted.put(node, made);
            // Another thread may have dealt with a change before this entry was there.
            if (!cache.isLatest(snapshot)) {
                counted.remove(node, made);
            }
        }
        return made;
    }

    /** From the full verdict. */
    double score(PodInfo pod, String node, Instant now) {
        NodeSnapshot snapshot = cache.snapshot(node);
        return snapshot.info()
                .map(info -> score(pod, request(pod), snapshot, new NodeUtilization(info), now))
                .orElse((double) WAITS);
    }

    private double score(PodInfo pod, ScoreRequest request, NodeSnapshot node, NodeUtilization load, Instant now) {
        return fit(pod, node, now) instanceof FilterResult.Fits fits
                ? request.scorer.score(load, request, fits.zones(), fits.aligned(), fits.restartSafe())
                : WAITS;
    }
}
