package io.numaresources.kubelet.memorymanager;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.Zone;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The memory manager's state: what is free in each zone, and which zones are tied together. It is immutable.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/memorymanager/state/state.go">state.go</a>
 */
public final class MemoryState {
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

    private MemoryState(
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

    public static MemoryState empty(List<Zone> zones, int slots) {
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
        return new MemoryState(resources, allocatable, allocatable, new long[slots], new long[slots], new int[slots]);
    }

    public ResourcePools free(String resource) {
        return supply(free, resource);
    }

    ResourcePools allocatable(String resource) {
        return supply(allocatable, resource);
    }

    /** The zones that this one is tied to, itself included; none if it holds no pinned memory. */
    public long group(int zone) {
        return zone < groups.length ? groups[zone] : 0;
    }

    public long span(int zone) {
        return spans[zone];
    }

    /** For blocks whose order is not known. Narrow ones get their bytes first, as they have nowhere else to go. */
    public MemoryState pin(List<MemoryBlock> blocks) {
        var ordered = new ArrayList<>(blocks);
        ordered.sort(NARROWEST_FIRST);
        return pin(ordered, false);
    }

    public MemoryState pinInOrder(List<MemoryBlock> blocks) {
        return pin(blocks, true);
    }

    /** A block fills its zones from the lowest up. */
    private MemoryState pin(List<MemoryBlock> blocks, boolean inOrder) {
        if (blocks.isEmpty()) {
            return this;
        }
        MemoryState next = copy();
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
    public MemoryState release(List<MemoryBlock> blocks) {
        MemoryState next = copy();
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
    public MemoryState less(List<MemoryBlock> leaked) {
        MemoryState next = leaked.isEmpty() ? this : copy();
        for (MemoryBlock block : leaked) {
            int resource = resources.indexOf(block.resource());
            if (resource >= 0 && known(block) != 0) {
                int zone = Long.numberOfTrailingZeros(known(block));
                next.free[resource][zone] = Math.max(0, next.free[resource][zone] - block.bytes());
            }
        }
        return next;
    }

    MemoryState withGroup(int zone, long group) {
        MemoryState next = copy();
        next.groups[zone] = group;
        return next;
    }

    /** The same totals, with as much as possible of what is free in some zones being free in others instead. */
    MemoryState shifted(long from, long to) {
        MemoryState next = copy();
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

    private ResourcePools supply(long[][] table, String resource) {
        int index = resources.indexOf(resource);
        return ResourcePools.byZone(index < 0 ? new long[0] : table[index]);
    }

    private MemoryState copy() {
        var freeCopy = new long[free.length][];
        Arrays.setAll(freeCopy, resource -> free[resource].clone());
        return new MemoryState(resources, allocatable, freeCopy, groups.clone(), spans.clone(), blockCounts.clone());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MemoryState table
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
