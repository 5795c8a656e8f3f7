package io.numaresources.scheduling.scoring;

import io.numaresources.scheduling.NodeEvaluator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pod's scores on the nodes, in the order in which they were offered. */
public final class NodeScores {
    /** Enough to leave kube-scheduler's tie-breaks, such as a node that has the image already, a real choice. */
    public static final int SHORTLIST = 50;

    private static final int OUT = -1;
    private static final int IN = Integer.MAX_VALUE;

    public final double[] scores;

    /** Null for a node that cannot take the pod. */
    private final @Nullable NodeUtilization[] loads;

    private final List<String> nodes;
    private final ScoreRequest pod;
    private final int crowded;

    /** Of the nodes that fit and are not avoided. */
    private double best = OUT;

    /** {@code crowded} is the index of the node that has all the pod's fellow replicas, or negative. */
    public NodeScores(List<String> nodes, ScoreRequest pod, int crowded) {
        this.crowded = crowded;
        this.nodes = nodes;
        this.pod = pod;
        scores = new double[nodes.size()];
        loads = new NodeUtilization[nodes.size()];
        Arrays.fill(scores, NodeEvaluator.WAITS);
    }

    /** Call it at most once for each node. */
    public void put(int node, double score, NodeUtilization load) {
        if (score != NodeEvaluator.WAITS) {
            scores[node] = node == crowded ? Scorer.lastChoice(score) : score;
            loads[node] = load;
            best = scores[node] > best && !load.avoided ? scores[node] : best;
        }
    }

    /** Whether a node with this score, or with one that is not a number, could be on the {@link #shortlist}. */
    public boolean couldWin(double score, NodeUtilization load) {
        return !isDecided() || load.avoided || Double.isNaN(score) || score >= best;
    }

    public List<String> fitting() {
        var fitting = new ArrayList<String>(scores.length);
        for (int i = 0; i < scores.length; i++) {
            if (loads[i] != null) {
                fitting.add(nodes.get(i));
            }
        }
        return fitting;
    }

    /** The node that kube-scheduler would pick if no preference applied. Where it would draw lots, the first by name. */
    public Optional<String> best() {

        String chosen = null;
        int chosenRank = 0;
        for (int i = 0; i < scores.length; i++) {
            NodeUtilization load = loads[i];
            if (load != null && (load.avoided ? best == OUT : scores[i] == best)) {
                int rank = isDecided() ? 0 : pod.scorer.tieBreak(load, pod.vector.demand());
                if (chosen == null
                        || rank > chosenRank
                        || (rank == chosenRank && nodes.get(i).compareTo(chosen) < 0)) {
                    chosen = nodes.get(i);
                    chosenRank = rank;
                }
            }
        }
        return Optional.ofNullable(chosen);
    }

    /**
     * For a pod that no preference applies to, which therefore goes to a node with the best score: those of them with
     * the best tie-breaks. Equals are taken in turn from {@code seed} on. Avoided nodes stay in, as the pod may tolerate
     * them.
     */
    public List<String> shortlist(int seed) {

        if (isDecided()) {
            var chosen = new ArrayList<>(best().stream().toList());
            for (int i = 0; i < scores.length; i++) {
                if (isAvoided(i)) {
                    chosen.add(nodes.get(i));
                }
            }
            return chosen;
        }
        // Pods that ask for nothing that is weighed would never change the list, and all go to the same few nodes.
        if (scores.length <= SHORTLIST || !pod.scorer.weighs(pod.vector.demand())) {
            return fitting();
        }
        var ranks = new int[scores.length];
        var counts = new int[Scorer.BEST_TIE_BREAK + 1];
        for (int i = 0; i < scores.length; i++) {
            NodeUtilization load = loads[i];
            if (load != null && !load.avoided && scores[i] == best) {
                ranks[i] = pod.scorer.tieBreak(load, pod.vector.demand());
                counts[ranks[i]]++;
            } else {
                ranks[i] = isAvoided(i) ? IN : OUT;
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

    /** Only nodes that are alike get equal scores from LeastFragmented, so kube-scheduler has nothing to add. */
    private boolean isDecided() {
        return pod.scorer.isLeastFragmented() && Scorer.isAligned(best);
    }

    private boolean isAvoided(int node) {
        NodeUtilization load = loads[node];
        return load != null && load.avoided;
    }
}
