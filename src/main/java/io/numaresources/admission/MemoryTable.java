package io.numaresources.admission;

import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.Zone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory manager's books: what is free in each zone, and which zones are tied together. Immutable. */
final class MemoryTable {
    private static final Comparator<MemoryBlock> NARROWEST_FIRST = Comparator.<MemoryBlock>comparingInt(
                    block -> block.zones().size())
            .thenComparingLong(block -> block.zones().bits());

    private final List<String> resources;
    private final long[][] allocatable;
    private final long[][] free;
    /** By zone: the zones of the latest block pinned there, or 0 once none is left. */
    private final long[] groups;

    /** By zone: the zones of all blocks pinned there since it was last empty, among which their bytes may lie. */
    private final long[] spans;

    private final int[] blockCounts;

    private MemoryTable(
            List<String> resources,
            long[][] allocatable,
            long[][] free,
            long[] groups,
            long[] spans,
            int[] blockCounts) {
        this.spans = spans;
        this.resources = resources;
        this.allocatable = allocatable;
        this.free = free;
        this.groups = groups;
        this.blockCounts = blockCounts;
    }

    static MemoryTable empty(List<Zone> zones, int slots) {
        List<String> resources = zones.stream()
                .flatMap(zone -> zone.memoryAllocatable().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        var allocatable = new long[resources.size()][slots];
        for (Zone zone : zones) {
            zone.memoryAllocatable()
                    .forEach((resource, bytes) -> allocatable[resources.indexOf(resource)][zone.id()] =
                            Math.clamp(bytes, 0, Quantities.LARGEST));
        }
        return new MemoryTable(resources, allocatable, allocatable, new long[slots], new long[slots], new int[slots]);
    }

    Supply free(String resource) {
        return supply(free, resource);
    }

    Supply allocatable(String resource) {
        return supply(allocatable, resource);
    }

    long group(int zone) {
        return zone < groups.length ? groups[zone] : 0;
    }

    long span(int zone) {
        return spans[zone];
    }

    /** For blocks whose order is not known. Narrow ones get their bytes first, as they have nowhere else to go. */
    MemoryTable pin(List<MemoryBlock> blocks) {
        var ordered = new ArrayList<>(blocks);
        ordered.sort(NARROWEST_FIRST);
        return pin(ordered, false);
    }

    MemoryTable pinInOrder(List<MemoryBlock> blocks) {
        return pin(blocks, true);
    }

    /** A block fills its zones from the lowest up. */
    private MemoryTable pin(List<MemoryBlock> blocks, boolean inOrder) {
        if (blocks.isEmpty()) {
            return this;
        }
        MemoryTable next = copy();
        for (MemoryBlock block : blocks) {
            int resource = resources.indexOf(block.resource());
            long left = block.bytes();
            for (long rest = known(block); rest != 0; rest &= rest - 1) {
                int zone = Long.numberOfTrailingZeros(rest);
                next.spans[zone] |= known(block);
                // A zone can go from a group to being used alone but never back, so the narrower block is the later.
                if (next.blockCounts[zone]++ == 0
                        || inOrder
                        || block.zones().size() < Long.bitCount(next.groups[zone])) {
                    next.groups[zone] = known(block);
                }
                if (resource >= 0) {
                    long taken = Math.min(left, next.free[resource][zone]);
                    next.free[resource][zone] -= taken;
                    left -= taken;
                }
            }
        }
        return next;
    }

    /** The kubelet does not note where a block's bytes came from: it frees the block's zones from the lowest up. */
    MemoryTable release(List<MemoryBlock> blocks) {
        MemoryTable next = copy();
        for (MemoryBlock block : blocks) {
            int resource = resources.indexOf(block.resource());
            long left = block.bytes();
            for (long rest = known(block); rest != 0; rest &= rest - 1) {
                int zone = Long.numberOfTrailingZeros(rest);
                if (--next.blockCounts[zone] == 0) {
                    next.groups[zone] = 0;
                    next.spans[zone] = 0;
                }
                if (resource >= 0) {
                    long freed = Math.min(left, allocatable[resource][zone] - next.free[resource][zone]);
                    next.free[resource][zone] += freed;
                    left -= freed;
                }
            }
        }
        return next;
    }

    /** With these bytes no longer free, though no block holds them. Each is in one zone. */
    MemoryTable less(List<MemoryBlock> leaked) {
        MemoryTable next = leaked.isEmpty() ? this : copy();
        for (MemoryBlock block : leaked) {
            int resource = resources.indexOf(block.resource());
            if (resource >= 0 && known(block) != 0) {
                int zone = Long.numberOfTrailingZeros(known(block));
                next.free[resource][zone] = Math.max(0, next.free[resource][zone] - block.bytes());
            }
        }
        return next;
    }

    MemoryTable withGroup(int zone, long group) {
        MemoryTable next = copy();
        next.groups[zone] = group;
        return next;
    }

    /** The same totals, with as much as possible of what is free in some zones being free in others instead. */
    MemoryTable shifted(long from, long to) {
        MemoryTable next = copy();
        for (int resource = 0; resource < free.length; resource++) {
            long[] bytes = next.free[resource];
            for (long sources = from; sources != 0; sources &= sources - 1) {
                for (long targets = to; targets != 0; targets &= targets - 1) {
                    int source = Long.numberOfTrailingZeros(sources);
                    int target = Long.numberOfTrailingZeros(targets);
                    long moved = Math.min(bytes[source], allocatable[resource][target] - bytes[target]);
                    bytes[source] -= moved;
                    bytes[target] += moved;
                }
            }
        }
        return next;
    }

    private long known(MemoryBlock block) {
        return groups.length == Long.SIZE ? block.zones().bits() : block.zones().bits() & ((1L << groups.length) - 1);
    }

    private Supply supply(long[][] table, String resource) {
        int index = resources.indexOf(resource);
        return Supply.byZone(index < 0 ? new long[0] : table[index]);
    }

    private MemoryTable copy() {
        var freeCopy = new long[free.length][];
        Arrays.setAll(freeCopy, resource -> free[resource].clone());
        return new MemoryTable(resources, allocatable, freeCopy, groups.clone(), spans.clone(), blockCounts.clone());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MemoryTable table
                && Arrays.deepEquals(free, table.free)
                && Arrays.equals(groups, table.groups)
                && Arrays.equals(spans, table.spans)
                && Arrays.equals(blockCounts, table.blockCounts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.deepHashCode(free) + Arrays.hashCode(groups);
    }
}
