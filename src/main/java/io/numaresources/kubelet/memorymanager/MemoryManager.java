package io.numaresources.kubelet.memorymanager;

import io.numaresources.kubelet.AdmissionErrors;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.NondeterministicChoices;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.topologymanager.AffinityErrors;
import io.numaresources.kubelet.topologymanager.ContainerAssignment;
import io.numaresources.kubelet.topologymanager.HintProvider;
import io.numaresources.kubelet.topologymanager.HintSet;
import io.numaresources.kubelet.topologymanager.MergedHint;
import io.numaresources.kubelet.topologymanager.ResourceNeed;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The model of the memory manager, for the length of one pod's admission.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/memorymanager/policy_static.go">policy_static.go</a>
 */
public final class MemoryManager implements HintProvider {
    private final long allZones;
    private final boolean active;
    private final Alignment alignment;
    private final boolean guardsGroups;
    private final ZoneSearch search;
    private final @Nullable NondeterministicChoices hiddenSplits;
    private final MemoryState initial;
    /** Their blocks shrink as later containers reuse them. */
    private final List<ContainerAssignment> initContainers = new ArrayList<>();

    private MemoryState table;

    /** @param hiddenSplits if given, the split of a group's free memory over its zones is not trusted */
    public MemoryManager(
            NodeState node, ZoneSearch search, boolean guardsGroups, @Nullable NondeterministicChoices hiddenSplits) {
        this.allZones = node.layout().zones;
        this.active = node.machine().policy().staticMemory();
        this.alignment = node.machine().policy().alignment();
        this.guardsGroups = guardsGroups;
        this.search = search;
        this.hiddenSplits = hiddenSplits;
        this.initial = hiddenSplits == null ? node.memory() : withPossibleGroups(node, guardsGroups, hiddenSplits);
        this.table = initial;
        for (long rest = allZones; rest != 0; rest &= rest - 1) {
            int zone = Long.numberOfTrailingZeros(rest);
            if (initial.group(zone) != initial.span(zone)) {
                doubtSplits(initial.group(zone));
            }
        }
    }

    /** A zone stays tied as its latest block was, even once that block is gone. */
    private static MemoryState withPossibleGroups(
            NodeState node, boolean guardsGroups, NondeterministicChoices choices) {
        MemoryState table = node.memory();
        for (var zone : new TreeMap<>(node.hidden().memoryGroups()).entrySet()) {
            long shown = table.group(zone.getKey());
            if (shown != 0 && !(guardsGroups && Long.bitCount(shown) == 1)) {
                long[] groups = LongStream.concat(
                                LongStream.of(shown),
                                zone.getValue().stream()
                                        .mapToLong(ZoneSet::bits)
                                        .sorted())
                        .distinct()
                        .toArray();
                table = table.withGroup(zone.getKey(), groups[choices.among(groups.length)] & node.layout().zones);
            }
        }
        return table;
    }

    /**
     * The pod-resources API shows only a group's total, and the split depends on the order of past releases. It matters
     * once a part of the group is used on its own, so both extremes are tried then.
     */
    private void doubtSplits(long part) {
        for (long rest = part; hiddenSplits != null && rest != 0; ) {
            long span = initial.span(Long.numberOfTrailingZeros(rest));
            long others = span & ~part;
            if (others != 0) {
                table = switch (hiddenSplits.among(3)) {
                    case 0 -> table;
                    case 1 -> table.shifted(others, span & part);
                    default -> table.shifted(span & part, others);
                };
            }
            rest &= ~(span | Long.lowestOneBit(rest));
        }
    }

    /** Unlike the other managers it stays silent when it has no room, and rejects only when asked to allocate. */
    @Override
    public void offer(ContainerDemand demand, List<TopologyHints> offers) {
        if (active && !demand.pinnedMemory().isEmpty() && !demand.fractionalBytes()) {
            TopologyHints hints = hints(needs(demand));
            if (!hints.isEmpty()) {
                offers.add(hints);
            }
        }
    }

    @Override
    public @Nullable Rejected allocate(ContainerDemand container, MergedHint affinity, ContainerAssignment grant) {
        if (!active || container.pinnedMemory().isEmpty()) {
            return null;
        }
        if (container.fractionalBytes()) {
            return AdmissionErrors.fractionalBytes();
        }
        doubtSplits(affinity.zones());
        List<ResourceNeed> needs = needs(container);
        long zones = affinity.zones();
        if (zones == 0 || !fits(needs, zones)) {
            TopologyHints hints = hints(needs);
            zones = hints.narrowest(zones, search);
            if (zones == 0 || (affinity.preferred() && Long.bitCount(zones) != hints.preferredWidth())) {
                boolean mayWiden = !affinity.preferred() || (alignment == Alignment.BEST_EFFORT && hints.isEmpty());
                return AdmissionErrors.noRoomForMemory(
                        hints, affinity.zones(), mayWiden, AffinityErrors.width(alignment, hints), allZones);
            }
        }
        if (guardsGroups && Long.bitCount(zones) > 1 && !mayGroup(zones)) {
            return AdmissionErrors.memoryGroup(needs, Long.bitCount(zones));
        }
        var newlyPinned = new ArrayList<MemoryBlock>();
        for (ResourceNeed need : needs) {
            var block = new MemoryBlock(need.resource(), need.amount(), new ZoneSet(zones));
            grant.memory.add(block);
            newlyPinned.add(new MemoryBlock(block.resource(), block.bytes() - reuse(block), block.zones()));
        }
        table = table.pinInOrder(newlyPinned);
        if (container.runsToCompletion()) {
            initContainers.add(grant);
        }
        return null;
    }

    /** The kubelet puts even a container with no request of its own through the checks of the zones. */
    public @Nullable Rejected allocateNothing(MergedHint affinity) {
        boolean passes = affinity.zones() != 0
                && (!guardsGroups || Long.bitCount(affinity.zones()) == 1 || mayGroup(affinity.zones()));
        return !active || passes ? null : AdmissionErrors.noMemoryOfItsOwn();
    }

    @Override
    public void release(Allocation allocation) {
        table = table.release(allocation.memory());
    }

    private List<ResourceNeed> needs(ContainerDemand demand) {
        var needs = new ArrayList<ResourceNeed>(demand.pinnedMemory().size());
        demand.pinnedMemory()
                .forEach((resource, bytes) -> needs.add(
                        new ResourceNeed(resource, bytes, table.free(resource), table.allocatable(resource))));
        needs.sort(Comparator.comparing(ResourceNeed::resource).reversed());
        return needs;
    }

    /** Zones that hold nothing combine freely. A zone in use is offered only with exactly the zones it is tied to. */
    private TopologyHints hints(List<ResourceNeed> needs) {
        var regions = new ArrayList<HintSet>();
        long unused = 0;
        for (long rest = allZones; rest != 0; rest &= rest - 1) {
            long zone = Long.lowestOneBit(rest);
            long group = table.group(Long.numberOfTrailingZeros(zone));
            if (group == 0) {
                unused |= zone;
            } else if (zone == Long.lowestOneBit(group) && mayGroup(group)) {
                regions.add(new HintSet(group, true, afterReuse(needs, group), List.of()));
            }
        }
        if (unused != 0) {
            regions.add(new HintSet(unused, false, needs, List.of()));
        }
        regions.removeIf(region -> !region.accepts(region.zones()));
        return new TopologyHints(needs, regions, TopologyHints.leastWidth(allZones, needs, search));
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
    private static boolean fits(List<ResourceNeed> needs, long zones) {
        for (ResourceNeed need : needs) {
            if (need.available().in(zones) < need.amount()) {
                return false;
            }
        }
        return true;
    }

    private List<ResourceNeed> afterReuse(List<ResourceNeed> needs, long zones) {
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
        for (ContainerAssignment grant : initContainers) {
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
