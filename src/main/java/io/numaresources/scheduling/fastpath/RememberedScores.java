package io.numaresources.scheduling.fastpath;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.scoring.ScoreRequest;
import io.numaresources.scheduling.scoring.Scorer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cache's nodes on the fast path, and the scores that recent kinds of pod have on them. One thread may use it at a time. */
public final class RememberedScores {
    /** So many kinds of pod can take turns and still find their scores. Each takes 8 bytes for each node. */
    private static final int KINDS = 128;

    private record Key(PodDemand demand, Scorer scorer, WorkloadMix mix) {}

    /** One kind of pod. */
    public static final class Kind {
        public final ScoreRequest request;
        /** By the node's index, and NaN if it is not known. */
        private double[] scores;

        private Kind(ScoreRequest request, double[] scores) {
            this.request = request;
            this.scores = scores;
            Arrays.fill(scores, Double.NaN);
        }

        /** NaN where only a full verdict can tell. */
        public double score(FastPathNode node) {
            double known = node.index < scores.length ? scores[node.index] : Double.NaN;
            return Double.isNaN(known) ? remember(node, node.score(request)) : known;
        }

        public double remember(FastPathNode node, double score) {
            if (node.index >= scores.length) {
                int length = scores.length;
                scores = Arrays.copyOf(scores, node.index + 1 + node.index / 2);
                Arrays.fill(scores, length, scores.length, Double.NaN);
            }
            scores[node.index] = node.isOpen() ? score : Double.NaN;
            return score;
        }

        private void forget(int index) {
            if (index < scores.length) {
                scores[index] = Double.NaN;
            }
        }
    }

    private final SchedulerCache cache;
    private final ChangedNodes changes;
    private final Map<String, FastPathNode> nodes = new HashMap<>();
    private final Deque<Integer> unusedIndexes = new ArrayDeque<>();
    private final LinkedHashMap<Key, Kind> kinds = new LinkedHashMap<>(16, 0.75f, true);

    public RememberedScores(SchedulerCache cache) {
        this.cache = cache;
        changes = cache.follow();
    }

    /** Forgets what it knew of the nodes that have changed. */
    public void catchUp() {
        for (String name : changes.take()) {
            FastPathNode node = nodes.remove(name);
            if (node != null) {
                unusedIndexes.push(node.index);
                kinds.values().forEach(kind -> kind.forget(node.index));
            }
        }
    }

    public Kind kind(PodDemand demand, Scorer scorer, WorkloadMix mix) {
        var key = new Key(demand, scorer, mix);
        Kind kind = kinds.get(key);
        if (kind == null) {
            double[] scores = kinds.size() < KINDS
                    ? new double[nodes.size() + unusedIndexes.size()]
                    : kinds.pollFirstEntry().getValue().scores;
            kind = new Kind(new ScoreRequest(demand, scorer, mix), scores);
            kinds.put(key, kind);
        }
        return kind;
    }

    /** Null for a node that does not exist. */
    public @Nullable FastPathNode node(String name, Instant now) {
        FastPathNode node = nodes.get(name);
        if (node == null) {
            NodeSnapshot snapshot = cache.snapshot(name);
            NodeInfo info = snapshot.info().orElse(null);
            if (info != null) {
                node = new FastPathNode(requireNonNullElse(unusedIndexes.peek(), nodes.size()), snapshot, info, now);
                unusedIndexes.poll();
                nodes.put(name, node);
            }
        }
        return node;
    }
}
