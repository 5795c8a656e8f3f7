package io.numaresources.placement;

import io.numaresources.admission.Parcels;
import io.numaresources.admission.PodDemand;
import java.time.Instant;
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
    private final SequencedMap<PodDemand, Integer> columnsByLastUse = new LinkedHashMap<>(16, 0.75f, true);

    ScoreTable(ClusterLedger ledger, Scorer scorer) {
        this.scorer = scorer;
        this.ledger = ledger;
        this.changes = ledger.follow();
    }

    /** The judge is asked for what is neither remembered nor plain at a glance. */
    Standing standing(Parcels pod, List<String> nodes, Instant now, ToIntFunction<String> judge) {
        changes.take().forEach(rows::remove);
        int column = column(pod.demand());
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
            if (row.remembered[column] == 0) {
                OptionalInt plain = row.glance(pod, scorer);
                row.remembered[column] =
                        (byte) (OFFSET + (plain.isPresent() ? plain.getAsInt() : judge.applyAsInt(node)));
            }
            scores[i] = row.remembered[column] - OFFSET;
            standing.loads[i] = row.load;
        }
        return standing;
    }

    private @Nullable QuietNode row(String node, Instant now) {
        QuietNode row = rows.get(node);
        if (row == null) {
            row = ledger.quiet(node)
                    .map(quiet -> new QuietNode(quiet, scorer, now))
                    .orElse(null);
            if (row != null) {
                rows.put(node, row);
            }
        }
        return row;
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
        rows.values().forEach(row -> row.remembered[column] = 0);
        return column;
    }
}
