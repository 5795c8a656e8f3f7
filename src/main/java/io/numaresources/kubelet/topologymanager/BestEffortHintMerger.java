package io.numaresources.kubelet.topologymanager;

import io.numaresources.kubelet.MachineTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The affinity that {@code best-effort} settles for when no set of zones is preferred by all.
 *
 * <p>The kubelet intersects one hint of each resource, in every combination. It aims at the width of the resource whose
 * narrowest hint is widest, takes a narrower result if there is none, and a wider one last. The result need not be a set
 * that any manager offered.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/policy.go">policy.go</a>
 */
final class BestEffortHintMerger {
    private final MachineTables layout;
    private final ZoneSearch search;
    private final List<TopologyHints> offers;
    private final int aim;
    private long best;

    BestEffortHintMerger(MachineTables layout, ZoneSearch search, List<TopologyHints> all) {
        this.layout = layout;
        this.search = search;
        this.offers = all.stream().filter(hints -> !hints.isEmpty()).toList();
        this.aim = offers.stream()
                .mapToInt(hints -> Long.bitCount(hints.narrowest(0, search)))
                .max()
                .orElse(0);
    }

    long best() {
        if (!offers.isEmpty()) {
            combine(0, List.of(), layout.zones);
        }
        return best == 0 ? layout.zones : best;
    }

    /** A manager's regions are disjoint, so all its resources must draw their hints from the same one. */
    private void combine(int next, List<HintSet> regions, long common) {
        if (common == 0) {
            return;
        }
        if (next == offers.size()) {
            consider(regions, common);
            return;
        }
        TopologyHints hints = offers.get(next);
        for (HintSet region : hints.regions()) {
            var extended = new ArrayList<>(regions);
            extended.addAll(Collections.nCopies(hints.needs().size(), region));
            combine(next + 1, extended, common & region.zones());
        }
    }

    /** Any superset of an intersection within {@code common} is one too, so widths below the first need no look. */
    private void consider(List<HintSet> regions, long common) {
        long contested = regions.stream().mapToLong(HintSet::spare).reduce(common, (left, spare) -> left & ~spare);
        long[] hints = regions.stream().mapToLong(HintSet::zones).toArray();
        ZoneSearch.BranchFilter isIntersection = (chosen, candidates, more) ->
                canDrop(regions, hints, contested & ~(more == 0 ? chosen : chosen | candidates));
        int size = Long.bitCount(common);
        for (int width = Math.min(aim, size); width <= size; width++) {
            long found = layout.best(search, common, width, isIntersection);
            if (found != 0) {
                best = best == 0 || beats(found, best) ? found : best;
                return;
            }
        }
    }

    /** Whether each of the zones can be left out of at least one resource's hint. */
    private boolean canDrop(List<HintSet> regions, long[] hints, long zones) {
        if (zones == 0) {
            return true;
        }
        search.step();
        long zone = Long.lowestOneBit(zones);
        for (int i = 0; i < hints.length; i++) {
            long whole = hints[i];
            hints[i] = whole & ~zone;
            boolean possible = regions.get(i).accepts(hints[i]) && canDrop(regions, hints, zones & ~zone);
            hints[i] = whole;
            if (possible) {
                return true;
            }
        }
        return false;
    }

    private boolean beats(long candidate, long current) {
        int order = Integer.compare(rank(candidate), rank(current));
        return order == 0 ? layout.prefers(candidate, current) : order < 0;
    }

    private int rank(long zones) {
        int width = Long.bitCount(zones);
        return width <= aim ? aim - width : width;
    }
}
