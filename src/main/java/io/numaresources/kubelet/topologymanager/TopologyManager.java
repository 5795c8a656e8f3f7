package io.numaresources.kubelet.topologymanager;

import io.numaresources.kubelet.MachineTables;
import io.numaresources.kubelet.NondeterministicChoices;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The model of the topology manager, which merges the resource managers' hints into one affinity.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/policy.go">policy.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/policy_restricted.go">policy_restricted.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/policy_single_numa_node.go">policy_single_numa_node.go</a>
 */
public final class TopologyManager {
    private final MachineTables layout;
    private final ZoneSearch search;
    private final NondeterministicChoices choices;

    public TopologyManager(MachineTables layout, ZoneSearch search, NondeterministicChoices choices) {
        this.layout = layout;
        this.search = search;
        this.choices = choices;
    }

    /** Null if the policy rejects the pod. */
    public @Nullable MergedHint merge(Alignment policy, List<TopologyHints> offers) {
        boolean singleZone = policy == Alignment.SINGLE_NUMA_NODE;
        long zones = offers.isEmpty() ? layout.zones : preferredByAll(offers, singleZone);
        if (zones != 0) {
            return new MergedHint(singleZone && zones == layout.zones ? 0 : zones, true);
        }
        return policy == Alignment.BEST_EFFORT
                ? new MergedHint(new BestEffortHintMerger(layout, search, offers).best(), false)
                : null;
    }

    /** A merged hint is preferred only if every manager prefers that very set. The narrowest such set wins. */
    private long preferredByAll(List<TopologyHints> offers, boolean singleZone) {
        long found = 0;
        for (int width = 1; found == 0 && width <= (singleZone ? 1 : Long.bitCount(layout.zones)); width++) {
            found = preferredByAll(offers, singleZone, width);
        }
        return found;
    }

    private long preferredByAll(List<TopologyHints> offers, boolean singleZone, int width) {
        long zones = layout.zones;
        for (TopologyHints hints : offers) {
            if (!hints.mayPrefer(width)) {
                return 0;
            }
            zones &= hints.zones();
        }
        ZoneSearch.BranchFilter offeredByAll = (chosen, candidates, more) -> {
            for (TopologyHints hints : offers) {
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
