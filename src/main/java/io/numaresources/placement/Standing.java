package io.numaresources.placement;

import java.util.ArrayList;
import java.util.List;

/** How nodes stand for one pod, in the order in which they were offered. */
final class Standing {
    /** The node has a {@code PreferNoSchedule} taint, which only kube-scheduler weighs. */
    static final int AVOIDED = -1;

    /** Enough to leave kube-scheduler's tie-breaks, such as a node that has the image already, a real choice. */
    static final int SHORTLIST = 50;

    final int[] scores;

    /** From 0 to {@link Scorer#BEST_TIE_BREAK}, or {@link #AVOIDED}. */
    final int[] tieBreaks;

    private final List<String> nodes;

    Standing(List<String> nodes) {
        this.nodes = nodes;
        scores = new int[nodes.size()];
        tieBreaks = new int[nodes.size()];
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
     * For a pod that no preference applies to, which therefore goes to a node with the best score: those of them that
     * kube-scheduler's resource scores like best. Avoided nodes stay in, as the pod may tolerate them.
     */
    List<String> shortlist() {
        int best = 0;
        for (int i = 0; i < scores.length; i++) {
            if (tieBreaks[i] != AVOIDED) {
                best = Math.max(best, scores[i]);
            }
        }
        var counts = new int[Scorer.BEST_TIE_BREAK + 1];
        for (int i = 0; i < scores.length; i++) {
            if (tieBreaks[i] != AVOIDED && scores[i] == best) {
                counts[tieBreaks[i]]++;
            }
        }
        int least = Scorer.BEST_TIE_BREAK;
        int placesAtLeast = SHORTLIST;
        while (least > 0 && counts[least] < placesAtLeast) {
            placesAtLeast -= counts[least--];
        }
        var chosen = new ArrayList<String>();
        for (int i = 0; i < scores.length; i++) {
            boolean in = tieBreaks[i] == AVOIDED
                    ? scores[i] != Placer.WAITS
                    : scores[i] == best && (tieBreaks[i] > least || (tieBreaks[i] == least && placesAtLeast-- > 0));
            if (in) {
                chosen.add(nodes.get(i));
            }
        }
        return chosen;
    }
}
