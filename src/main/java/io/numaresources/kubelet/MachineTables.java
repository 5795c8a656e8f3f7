package io.numaresources.kubelet;

import io.numaresources.kubelet.cpumanager.CpuTopology;
import io.numaresources.kubelet.devicemanager.DevicePools;
import io.numaresources.kubelet.memorymanager.MemoryState;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import java.util.List;

/** A machine as tables, worked out once and shared by all its states. Arrays by zone are indexed by zone id. */
public final class MachineTables {
    public final Machine machine;
    final UnhealthyDevices unhealthy;
    public final PolicyOptions options;
    final List<KubeletBehavior> behaviors;
    public final long zones;
    public final CpuTopology cpus;
    final MemoryState emptyMemory;
    public final DevicePools devices;
    private final int[][] distances;

    MachineTables(Machine machine, UnhealthyDevices unhealthy, CpuTopology cpus) {
        this.machine = machine;
        this.unhealthy = unhealthy;
        this.options = PolicyOptions.of(machine.policy());
        this.behaviors = KubeletRelease.candidates(machine);
        List<Zone> all = machine.zones();
        this.zones = all.stream().mapToLong(zone -> 1L << zone.id()).reduce(0, (left, right) -> left | right);
        int slots = Long.SIZE - Long.numberOfLeadingZeros(zones);
        this.cpus = cpus;
        this.emptyMemory = MemoryState.empty(all, slots);
        this.devices = new DevicePools(machine.devices(), unhealthy);
        this.distances = new int[options.closestZones() ? slots : 0][slots];
        if (options.closestZones()) {
            for (Zone from : all) {
                for (int to = 0; to < Math.min(all.size(), from.distances().size()); to++) {
                    distances[from.id()][all.get(to).id()] = from.distances().get(to);
                }
            }
        }
    }

    /** The accepted set of this width that the topology manager likes best, or 0. */
    public long best(ZoneSearch search, long among, int width, ZoneSearch.BranchFilter bound) {
        if (!options.closestZones()) {
            return search.lowest(among, width, bound);
        }
        long[] best = {0};
        search.find(0, among, width, bound, found -> {
            best[0] = best[0] == 0 || prefers(found, best[0]) ? found : best[0];
            return false;
        });
        return best[0];
    }

    /** For sets of equal width. */
    public boolean prefers(long first, long second) {
        int order = options.closestZones() ? Long.compare(spread(first), spread(second)) : 0;
        return (order == 0 ? Long.compareUnsigned(first, second) : order) < 0;
    }

    private long spread(long set) {
        long total = 0;
        for (long from = set; from != 0; from &= from - 1) {
            for (long to = set; to != 0; to &= to - 1) {
                total += distances[Long.numberOfTrailingZeros(from)][Long.numberOfTrailingZeros(to)];
            }
        }
        return total;
    }
}
