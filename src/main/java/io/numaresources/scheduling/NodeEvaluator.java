package io.numaresources.scheduling;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.fastpath.FastPathNode;
import io.numaresources.scheduling.fastpath.RememberedScores;
import io.numaresources.scheduling.scoring.NodeScores;
import io.numaresources.scheduling.scoring.NodeUtilization;
import io.numaresources.scheduling.scoring.ScoreRequest;
import io.numaresources.scheduling.scoring.Scorer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A {@link NodeFilter} that also ranks many nodes at once. It follows the cache for good, and any thread may use it. */
public final class NodeEvaluator extends NodeFilter {
    /** In place of a score, for a node that cannot take the pod now. */
    public static final int WAITS = -1;

    private final Scorer scorer;
    private final Map<String, Scorer> byProfile;

    /** Its lock is held while a pod is scored on the quiet nodes. */
    private final RememberedScores remembered;

    /** A node that has this score if the full verdict lets the pod go there; NaN if the counts do not tell. */
    private record Unsure(int index, FastPathNode node, double atBest) {}

    public NodeEvaluator(SchedulerCache cache, ExtenderSettings settings) {
        super(cache, settings);
        this.scorer = new Scorer(settings.strategy(), settings.resourceWeights());
        this.byProfile = settings.profiles().stream()
                .collect(Collectors.toMap(
                        ExtenderSettings.Profile::schedulerName,
                        profile -> new Scorer(profile.strategy(), profile.resourceWeights())));

        this.remembered = new RememberedScores(cache);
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
        ZonePolicy policy = pod.metadata().policy();
        boolean likeAnyOther = cache.reservedNode(pod).isEmpty() && policy.fault() == null;
        boolean insists = policy.topology() != KubeletPolicy.Alignment.NONE;
        boolean mayRepel = cache.podIndex().mayRepel(pod);
        int crowded = keepsReplicasApart(pod)
                ? cache.podIndex().soleNodeOfReplicas(pod).map(nodes::indexOf).orElse(-1)
                : -1;
        ScoreRequest request;
        NodeScores result;
        var unsure = new ArrayList<Unsure>();
        synchronized (remembered) {
            remembered.catchUp();
            RememberedScores.Kind kind = remembered.kind(pod.demand(), scorerOf(pod), mixFor(pod));
            request = kind.request;
            result = new NodeScores(nodes, request, crowded);
            for (int i = 0; i < nodes.size(); i++) {
                FastPathNode node = remembered.node(nodes.get(i), now);
                if (node == null) {
                    continue;
                }
                double score = likeAnyOther ? kind.score(node) : Double.NaN;
                boolean byDemand = likeAnyOther && node.quiet && !insists && !(mayRepel && node.info.repels(pod));
                if (byDemand && Double.isNaN(score)) {
                    score = kind.remember(node, score(pod, request, node.snapshot, node.load, now));
                }
                if (byDemand || score == WAITS) {
                    result.put(i, score, node.load);
                } else {
                    unsure.add(new Unsure(i, node, score));
                }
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

    private WorkloadMix mixFor(PodInfo pod) {
        return scorerOf(pod).isLeastFragmented() ? cache.podIndex().mix() : WorkloadMix.NONE;
    }

    /** From the full verdict. */
    double score(PodInfo pod, String node, Instant now) {
        NodeSnapshot snapshot = cache.snapshot(node);
        return snapshot.info()
                .map(info -> score(
                        pod,
                        new ScoreRequest(pod.demand(), scorerOf(pod), mixFor(pod)),
                        snapshot,
                        new NodeUtilization(info),
                        now))
                .orElse((double) WAITS);
    }

    private double score(PodInfo pod, ScoreRequest request, NodeSnapshot node, NodeUtilization load, Instant now) {
        return fit(pod, node, now) instanceof FilterResult.Fits fits
                ? request.scorer.score(load, request, fits.zones(), fits.aligned(), fits.restartSafe())
                : WAITS;
    }
}
