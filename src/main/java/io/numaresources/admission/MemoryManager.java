package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory manager, for the length of one pod's admission. */
final class MemoryManager implements ResourceManager {
    private final long allZones;
    private final boolean active;
    private final ZoneSearch search;
    /** Their blocks shrink as later containers reuse them. */
    private final List<Grant> initContainers = new ArrayList<>();

    private MemoryTable table;

    MemoryManager(NodeState node, ZoneSearch search) {
        this.allZones = node.layout().zones;
        this.active = node.machine().policy().staticMemory();
        this.search = search;
        this.table = node.memory();
    }

    /** Unlike the other managers it stays silent when it has no room, and refuses only when asked to allocate. */
    @Override
    public void offer(ContainerDemand demand, List<Hints> offers) {
        if (active && !demand.pinnedMemory().isEmpty() && !demand.fractionalBytes()) {
            Hints hints = hints(needs(demand));
            if (!hints.isEmpty()) {
                offers.add(hints);
            }
        }
    }

    @Override
    public @Nullable Refused allocate(ContainerDemand container, Affinity affinity, Grant grant) {
        if (!active || container.pinnedMemory().isEmpty()) {
            return null;
        }
        if (container.fractionalBytes()) {
            return Refusals.fractionalBytes();
        }
        List<Need> needs = needs(container);
        long zones = affinity.zones();
        if (zones == 0 || !fits(needs, zones)) {
            Hints hints = hints(needs);
            zones = hints.narrowest(zones, search);
            if (zones == 0 || (affinity.preferred() && Long.bitCount(zones) != hints.preferredWidth())) {
                return Refusals.noRoomForMemory(hints, affinity, allZones);
            }
        }
        if (Long.bitCount(zones) > 1 && !mayGroup(zones)) {
            return Refusals.memoryGroup(needs, Long.bitCount(zones));
        }
        var newlyPinned = new ArrayList<MemoryBlock>();
        for (Need need : needs) {
            var block = new MemoryBlock(need.resource(), need.amount(), new ZoneSet(zones));
            grant.memory.add(block);
            newlyPinned.add(new MemoryBlock(block.resource(), block.bytes() - reuse(block), block.zones()));
        }
        table = table.pin(newlyPinned);
        if (container.runsToCompletion()) {
            initContainers.add(grant);
        }
        return null;
    }

    private List<Need> needs(ContainerDemand demand) {
        var needs = new ArrayList<Need>(demand.pinnedMemory().size());
        demand.pinnedMemory()
                .forEach((resource, bytes) ->
                        needs.add(new Need(resource, bytes, table.free(resource), table.allocatable(resource))));
        needs.sort(Comparator.comparing(Need::resource).reversed());
        return needs;
    }

    /** Zones that hold nothing combine freely. A zone in use is offered only with exactly the zones it is tied to. */
    private Hints hints(List<Need> needs) {
        var regions = new ArrayList<Region>();
        long unused = 0;
        for (long rest = allZones; rest != 0; rest &= rest - 1) {
            long zone = Long.lowestOneBit(rest);
            long group = table.group(Long.numberOfTrailingZeros(zone));
            if (group == 0) {
                unused |= zone;
            } else if (zone == Long.lowestOneBit(group) && mayGroup(group)) {
                regions.add(new Region(group, true, afterReuse(needs, group), List.of()));
            }
        }
        if (unused != 0) {
            regions.add(new Region(unused, false, needs, List.of()));
        }
        regions.removeIf(region -> !region.accepts(region.zones()));
        return new Hints(needs, regions, Hints.leastWidth(allZones, needs, search));
    }

    private boolean mayGroup(long zones) {
        for (long rest = zones; rest != 0; rest &= rest - 1) {
            long group = table.group(Long.numberOfTrailingZeros(rest));
            if (group != 0 && group != zones) {
                return false;
            }
        }
        return true;
    }

    /** This check forgets the memory that could be reused, and whether the zones are tied to others. */
    private static boolean fits(List<Need> needs, long zones) {
        for (Need need : needs) {
            if (need.available().in(zones) < need.amount()) {
                return false;
            }
        }
        return true;
    }

    private List<Need> afterReuse(List<Need> needs, long zones) {
        if (initContainers.isEmpty()) {
            return needs;
        }
        return needs.stream()
                .map(need -> need.less(initContainers.stream()
                        .flatMap(grant -> grant.memory.stream())
                        .filter(block -> matches(block, need.resource(), zones))
                        .mapToLong(MemoryBlock::bytes)
                        .sum()))
                .toList();
    }

    /** Takes over what it can from init containers that were pinned to the very same zones. */
    private long reuse(MemoryBlock wanted) {
        long reused = 0;
        for (Grant grant : initContainers) {
            for (int i = 0; i < grant.memory.size(); i++) {
                MemoryBlock block = grant.memory.get(i);
                if (matches(block, wanted.resource(), wanted.zones().bits())) {
                    long bytes = Math.min(block.bytes(), wanted.bytes() - reused);
                    grant.memory.set(i, new MemoryBlock(block.resource(), block.bytes() - bytes, block.zones()));
                    reused += bytes;
                }
            }
        }
        return reused;
    }

    private static boolean matches(MemoryBlock block, String resource, long zones) {
        return block.zones().bits() == zones && block.resource().equals(resource);
    }
}
