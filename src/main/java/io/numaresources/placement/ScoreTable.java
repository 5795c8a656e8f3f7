package io.numaresources.placement;

import io.numaresources.admission.Parcels;
import io.numaresources.admission.PodDemand;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the score of each quiet node for the recent kinds of pod. Between two pods of a kind few nodes change, so
 * the second costs a look-up for each node rather than a verdict.
 */
final class ScoreTable {
    static final int KINDS = 256;

    /** A cell holds the score plus this, which leaves 0 for an empty one. */
    private static final int OFFSET = 1 - Placer.WAITS;

    private final ClusterLedger ledger;
    private final Scorer scorer;
    private final Changes changes;
    private final Map<String, QuietNode> rows = new HashMap<>();
    private final BitSet taken = new BitSet();
    private final SequencedMap<PodDemand, byte[]> columnsByLastUse = new LinkedHashMap<>(16, 0.75f, true);

    ScoreTable(ClusterLedger ledger, Scorer scorer) {
        this.scorer = scorer;
        this.ledger = ledger;
        this.changes = ledger.follow();
    }

    /** The judge is asked for what is neither remembered nor plain at a glance. */
    Standing standing(Parcels pod, List<String> nodes, Instant now, ToIntFunction<String> judge) {
        changes.take().forEach(this::forget);
        byte[] column = column(pod.demand(), nodes.size());
        var standing = new Standing(nodes);
        int[] scores = standing.scores;
        for (int i = 0; i < scores.length; i++) {
            String node = nodes.get(i);
            QuietNode row = row(node, now);
            if (row == null) {
                scores[i] = judge.applyAsInt(node);
                standing.loads[i] = ledger.node(node).map(scorer::load).orElse(null);
                continue;
            }
            if (column[row.index] == 0) {
                OptionalInt plain = row.glance(pod, scorer);
                column[row.index] = (byte) (OFFSET + (plain.isPresent() ? plain.getAsInt() : judge.applyAsInt(node)));
            }
            scores[i] = column[row.index] - OFFSET;
            standing.loads[i] = row.load;
        }
        return standing;
    }

    private @Nullable QuietNode row(String node, Instant now) {
        QuietNode row = rows.get(node);
        if (row == null) {
            NodeLedger quiet = ledger.quiet(node).orElse(null);
            if (quiet != null) {
                row = new QuietNode(taken.nextClearBit(0), quiet, scorer, now);
                taken.set(row.index);
                rows.put(node, row);
            }
        }
        return row;
    }

    private void forget(String node) {
        QuietNode row = rows.remove(node);
        if (row != null) {
            taken.clear(row.index);
            for (byte[] column : columnsByLastUse.values()) {
                if (row.index < column.length) {
                    column[row.index] = 0;
                }
            }
        }
    }

    /** Long enough for every row, even if each of the nodes gets a new one. */
    private byte[] column(PodDemand demand, int nodes) {
        int length = taken.length() + nodes;
        byte[] column = columnsByLastUse.get(demand);
        if (column == null || column.length < length) {
            column = column == null ? new byte[length] : Arrays.copyOf(column, length);
            columnsByLastUse.put(demand, column);
        }
        if (columnsByLastUse.size() > KINDS) {
            columnsByLastUse.pollFirstEntry();
        }
        return column;
    }
}
