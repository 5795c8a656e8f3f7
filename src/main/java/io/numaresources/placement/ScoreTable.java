package io.numaresources.placement;

import io.numaresources.admission.PodDemand;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.ToIntFunction;

/**
 * Remembers the score of each quiet node for the recent kinds of pod. Between two pods of a kind few nodes change, so
 * the second costs a look-up for each node rather than a verdict.
 */
final class ScoreTable {
    static final int KINDS = 256;

    /** A cell holds the score plus this, which leaves 0 for an empty one. */
    private static final int OFFSET = 1 - Placer.WAITS;

    private final ClusterLedger ledger;
    private final Changes changes;
    private final Map<String, byte[]> rows = new HashMap<>();
    private final SequencedMap<PodDemand, Integer> columnsByLastUse = new LinkedHashMap<>(16, 0.75f, true);

    ScoreTable(ClusterLedger ledger) {
        this.ledger = ledger;
        this.changes = ledger.follow();
    }

    /** In the order of the nodes; {@code judge} is asked for what is not remembered. */
    int[] scores(PodDemand demand, List<String> nodes, ToIntFunction<String> judge) {
        changes.take().forEach(rows::remove);
        int column = column(demand);
        var scores = new int[nodes.size()];
        for (int i = 0; i < scores.length; i++) {
            String node = nodes.get(i);
            byte[] row = rows.get(node);
            if (row != null && row[column] != 0) {
                scores[i] = row[column] - OFFSET;
                continue;
            }
            scores[i] = judge.applyAsInt(node);
            if (row == null && ledger.isQuiet(node)) {
                row = new byte[KINDS];
                rows.put(node, row);
            }
            if (row != null) {
                row[column] = (byte) (scores[i] + OFFSET);
            }
        }
        return scores;
    }

    private int column(PodDemand demand) {
        Integer known = columnsByLastUse.get(demand);
        if (known != null) {
            return known;
        }
        int column = columnsByLastUse.size() < KINDS ? columnsByLastUse.size() : evictOldest();
        columnsByLastUse.put(demand, column);
        return column;
    }

    private int evictOldest() {
        int column = columnsByLastUse.pollFirstEntry().getValue();
        rows.values().forEach(row -> row[column] = 0);
        return column;
    }
}
