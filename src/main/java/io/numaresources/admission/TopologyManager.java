package io.numaresources.admission;

import io.numaresources.topology.KubeletPolicy.Alignment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges the resource managers' hints into one affinity. */
final class TopologyManager {
    private final Layout layout;
    private final ZoneSearch search;
    private final Choices choices;

    TopologyManager(Layout layout, ZoneSearch search, Choices choices) {
        this.layout = layout;
        this.search = search;
        this.choices = choices;
    }

    /** Null if the policy refuses the pod. */
    @Nullable
    Affinity merge(Alignment policy, List<Hints> offers) {
        boolean singleZone = policy == Alignment.SINGLE_NUMA_NODE;
        long zones = offers.isEmpty() ? layout.zones : preferredByAll(offers, singleZone);
        if (zones != 0) {
            return new Affinity(singleZone && zones == layout.zones ? 0 : zones, true);
        }
        return policy == Alignment.BEST_EFFORT
                ? new Affinity(new Compromise(layout, search, offers).best(), false)
                : null;
    }

    /** A merged hint is preferred only if every manager prefers that very set. The narrowest such set wins. */
    private long preferredByAll(List<Hints> offers, boolean singleZone) {
        long found = 0;
        for (int width = 1; found == 0 && width <= (singleZone ? 1 : Long.bitCount(layout.zones)); width++) {
            found = preferredByAll(offers, singleZone, width);
        }
        return found;
    }

    private long preferredByAll(List<Hints> offers, boolean singleZone, int width) {
        long zones = layout.zones;
        for (Hints hints : offers) {
            if (!hints.mayPrefer(width)) {
                return 0;
            }
            zones &= hints.zones();
        }
        ZoneSearch.Bound offeredByAll = (chosen, candidates, more) -> {
            for (Hints hints : offers) {
                if (!hints.mayAccept(chosen, candidates, more) || (more == 0 && !hints.prefers(chosen))) {
                    return false;
                }
            }
            return true;
        };
        if (!layout.options.zoneChoiceUnknown()) {
            return singleZone ? search.lowest(zones, 1, offeredByAll) : layout.best(search, zones, width, offeredByAll);
        }
        var all = new ArrayList<Long>();
        search.find(0, zones, width, offeredByAll, found -> !all.add(found));
        return all.isEmpty() ? 0 : all.get(choices.among(all.size()));
    }
}
