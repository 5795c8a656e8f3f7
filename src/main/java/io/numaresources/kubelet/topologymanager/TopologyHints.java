package io.numaresources.kubelet.topologymanager;

import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The sets of zones that one resource manager offers the topology manager for a request.
 *
 * @param needs the memory manager judges all its resources together, and then offers the same sets once for each
 * @param regions disjoint, and none is empty
 * @param preferredWidth sets of this many zones are preferred: as few as would do on an empty node
 * @param alsoPreferred picks sets that are preferred whatever their width, as under {@code align-by-socket}
 */
public record TopologyHints(
        List<ResourceNeed> needs,
        List<HintSet> regions,
        int preferredWidth,
        @Nullable LongPredicate alsoPreferred) {
    public TopologyHints(List<ResourceNeed> needs, List<HintSet> regions, int preferredWidth) {
        this(needs, regions, preferredWidth, null);
    }

    /** For a manager that can combine any of the zones. */
    public static TopologyHints over(long zones, ResourceNeed need, List<Long> anchors, int preferredWidth) {
        var region = new HintSet(zones, false, List.of(need), anchors);
        return new TopologyHints(region.needs(), region.accepts(zones) ? List.of(region) : List.of(), preferredWidth);
    }

    /** How few of the zones would do on an empty node; all of them if none would. */
    public static int leastWidth(long zones, List<ResourceNeed> needs, ZoneSearch search) {
        var onAnEmptyNode = new ResourceNeed[needs.size()];
        for (int i = 0; i < onAnEmptyNode.length; i++) {
            onAnEmptyNode[i] = needs.get(i).onAnEmptyNode();
        }
        var region = new HintSet(zones, false, List.of(onAnEmptyNode), List.of());
        return Long.bitCount(region.accepts(zones) ? search.narrowest(0, zones, region::mayAccept) : zones);
    }

    public TopologyHints alsoPreferring(LongPredicate sets) {
        return new TopologyHints(needs, regions, preferredWidth, sets);
    }

    boolean mayPrefer(int width) {
        return width == preferredWidth || alsoPreferred != null;
    }

    boolean prefers(long zones) {
        return Long.bitCount(zones) == preferredWidth || (alsoPreferred != null && alsoPreferred.test(zones));
    }

    public boolean isEmpty() {
        return regions.isEmpty();
    }

    public boolean mayAccept(long chosen, long candidates, int more) {
        for (HintSet region : regions) {
            if (region.mayAccept(chosen, candidates, more)) {
                return true;
            }
        }
        return false;
    }

    long zones() {
        long zones = 0;
        for (HintSet region : regions) {
            zones |= region.zones();
        }
        return zones;
    }

    /** The narrowest offered set that has the required zones, or 0. */
    public long narrowest(long required, ZoneSearch search) {
        return search.narrowest(required, zones(), this::mayAccept);
    }
}
