package io.numaresources.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** How nodes stand for one pod, in the order in which they were offered. */
final class Standing {
    /** Enough to leave kube-scheduler's tie-breaks, such as a node that has the image already, a real choice. */
    static final int SHORTLIST = 50;

    private static final int OUT = -1;
    private static final int IN = Integer.MAX_VALUE;

    final int[] scores;

    /** Null for a node that the ledger does not know. */
    final @Nullable Load[] loads;

    private final List<String> nodes;

    Standing(List<String> nodes) {
        this.nodes = nodes;
        scores = new int[nodes.size()];
        loads = new Load[nodes.size()];
    }

    List<String> fitting() {
        var fitting = new ArrayList<String>(scores.length);
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] != Placer.WAITS) {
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
    List<String> shortlist(ToIntFunction<Load> tieBreak, int lot) {
        int best = 0;
        for (int i = 0; i < scores.length; i++) {
            if (!isAvoided(i)) {
                best = Math.max(best, scores[i]);
            }
        }
        var ranks = new int[scores.length];
        var counts = new int[Scorer.BEST_TIE_BREAK + 1];
        for (int i = 0; i < scores.length; i++) {
            Load load = loads[i];
            if (load == null || scores[i] == Placer.WAITS) {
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
        int first = Math.floorMod(lot, scores.length);
        for (int turn = 0; turn < scores.length; turn++) {
            int i = (first + turn) % scores.length;
            if (ranks[i] > least || (ranks[i] == least && placesAtLeast-- > 0)) {
                chosen.add(nodes.get(i));
            }
        }
        return chosen;
    }

    private boolean isAvoided(int node) {
        Load load = loads[node];
        return load != null && load.avoided;
    }
}
