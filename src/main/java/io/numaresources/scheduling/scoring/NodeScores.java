package io.numaresources.scheduling.scoring;

import io.numaresources.scheduling.NodeEvaluator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** One pod's scores on the nodes, in the order in which they were offered. */
public final class NodeScores {
    /** Enough to leave kube-scheduler's tie-breaks, such as a node that has the image already, a real choice. */
    public static final int SHORTLIST = 50;

    private static final int OUT = -1;
    private static final int IN = Integer.MAX_VALUE;

    public final int[] scores;

    /** Null for a node that the cache does not know. */
    public final @Nullable NodeUtilization[] loads;

    private final List<String> nodes;

    public NodeScores(List<String> nodes) {
        this.nodes = nodes;
        scores = new int[nodes.size()];
        loads = new NodeUtilization[nodes.size()];
    }

    public List<String> fitting() {
        var fitting = new ArrayList<String>(scores.length);
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] != NodeEvaluator.WAITS) {
                fitting.add(nodes.get(i));
            }
        }
        return fitting;
    }

    /**
     * For a pod that no preference applies to, which therefore goes to a node with the best score: those of them with
     * the best tie-breaks. Equals are taken in turn from {@code lot} on. Avoided nodes stay in, as the pod may tolerate
     * them.
     */
    public List<String> shortlist(ToIntFunction<NodeUtilization> tieBreak, int seed) {
        int best = 0;
        for (int i = 0; i < scores.length; i++) {
            if (!isAvoided(i)) {
                best = Math.max(best, scores[i]);
            }
        }
        var ranks = new int[scores.length];
        var counts = new int[Scorer.BEST_TIE_BREAK + 1];
        for (int i = 0; i < scores.length; i++) {
            NodeUtilization load = loads[i];
            if (load == null || scores[i] == NodeEvaluator.WAITS) {
                ranks[i] = OUT;
            } else if (load.avoided) {
                ranks[i] = IN;
            } else if (scores[i] == best) {
                ranks[i] = tieBreak.applyAsInt(load);
                counts[ranks[i]]++;
            } else {
                ranks[i] = OUT;
            }
        }
        int least = Scorer.BEST_TIE_BREAK;
        int placesAtLeast = SHORTLIST;
        while (least > 0 && counts[least] < placesAtLeast) {
            placesAtLeast -= counts[least--];
        }
        var chosen = new ArrayList<String>();
        int first = Math.floorMod(seed, scores.length);
        for (int turn = 0; turn < scores.length; turn++) {
            int i = (first + turn) % scores.length;
            if (ranks[i] > least || (ranks[i] == least && placesAtLeast-- > 0)) {
                chosen.add(nodes.get(i));
            }
        }
        return chosen;
    }

    private boolean isAvoided(int node) {
        NodeUtilization load = loads[node];
        return load != null && load.avoided;
    }
}
