package io.numaresources.reporting;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.KubeletRelease;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ListedPod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The record of what the memory manager remembers of blocks that are gone. It can pin a block to one zone of a group.
 * That zone then stays tied as that block was until it is empty, and a release can free the wrong zone's bytes for
 * good.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/memorymanager/policy_static.go">policy_static.go</a>
 */
final class MemoryHistory {
    private record Pool(int zone, String resource) {}

    /** By zone, the zones of each block that may have been the last one pinned there. */
    private final Map<Integer, Set<ZoneSet>> groups = new HashMap<>();

    /** Pools that have been full since they were last empty, so that a group's bytes may lie in its higher zones. */
    private final Set<Pool> overflowed = new HashSet<>();

    private final Map<Pool, Long> leaked = new HashMap<>();
    private List<MemoryBlock> blocks = List.of();

    /** Takes over from an earlier exporter, which did not publish which pools had been full. */
    void resume(Machine machine, List<Allocation> allocations, HiddenState earlier) {
        blocks = blocksOf(allocations);
        for (Zone zone : machine.zones()) {
            groups.put(
                    zone.id(),
                    new HashSet<>(earlier.memoryGroups().getOrDefault(zone.id(), zoneSets(blocks, zone.id()))));
            if (zoneSets(blocks, zone.id()).stream().anyMatch(zones -> zones.size() > 1)) {
                zone.memoryAllocatable().keySet().forEach(resource -> overflowed.add(new Pool(zone.id(), resource)));
            }
        }
        earlier.leakedMemory()
                .forEach(block -> block.zones().stream()
                        .forEach(zone -> leaked.put(new Pool(zone, block.resource()), block.bytes())));
    }

    /** For a node that nobody has watched: each zone of a group may have been used alone. */
    void doubtGroups() {
        groups.forEach((zone, possible) -> possible.add(ZoneSet.of(zone)));
    }

    /** A kubelet starts only with books that add up. */
    void kubeletRestarted() {
        leaked.clear();
    }

    /** The arrivals must have all that is known of their init containers. */
    void accept(NodeState empty, PodChanges changes, List<ListedPod> arrived) {
        List<MemoryBlock> pinned =
                blocksOf(arrived.stream().map(ListedPod::starting).toList());
        var released = new ArrayList<>(blocksOf(changes.released()));
        blocks = blocksOf(
                Stream.concat(changes.steady().stream(), arrived.stream().map(ListedPod::running))
                        .toList());
        List<MemoryBlock> unseen =
                unseenBlocks(empty, changes, arrived).distinct().toList();
        released.addAll(unseen);
        var all = new ArrayList<>(blocksOf(changes.steady()));
        all.addAll(released);
        all.addAll(pinned);
        arrived.forEach(
                pod -> released.addAll(pod.starting().minus(pod.running()).memory()));
        for (Zone zone : empty.machine().zones()) {
            Set<ZoneSet> possible = groups.computeIfAbsent(zone.id(), _ -> new HashSet<>());
            if (!zoneSets(pinned, zone.id()).isEmpty()) {
                possible.clear();
            }
            possible.addAll(zoneSets(pinned, zone.id()));
            possible.addAll(zoneSets(unseen, zone.id()));
            zone.memoryAllocatable()
                    .forEach((resource, size) -> noteLeak(new Pool(zone.id(), resource), size, all, released));
            if (zoneSets(blocks, zone.id()).isEmpty()) {
                possible.clear();
                overflowed.removeIf(pool -> pool.zone() == zone.id());
            }
        }
    }

    /** A group's block frees its zones from the lowest up, and so may free a narrower block's bytes in place of its own. */
    private void noteLeak(Pool pool, long size, List<MemoryBlock> all, List<MemoryBlock> released) {
        List<MemoryBlock> here = all.stream()
                .filter(block -> block.resource().equals(pool.resource())
                        && block.zones().contains(pool.zone()))
                .toList();
        if (here.stream().mapToLong(MemoryBlock::bytes).sum() > size) {
            overflowed.add(pool);
        }
        for (MemoryBlock gone : released) {
            if (overflowed.contains(pool) && here.contains(gone)) {
                long others = here.stream()
                        .filter(block -> !block.zones().equals(gone.zones()))
                        .mapToLong(MemoryBlock::bytes)
                        .sum();
                gone.zones().stream()
                        .filter(zone -> zone > pool.zone() && others > 0)
                        .forEach(zone -> leaked.merge(
                                new Pool(zone, pool.resource()), Math.min(others, gone.bytes()), Long::sum));
            }
        }
    }

    /** What may have been pinned for a moment: for pods that no listing showed, and for unknown init containers. */
    private Stream<MemoryBlock> unseenBlocks(NodeState empty, PodChanges changes, List<ListedPod> arrived) {
        boolean anyGroup = blocks.stream().anyMatch(block -> block.zones().size() > 1);
        if (!anyGroup && KubeletRelease.guardsMemoryGroups(empty.machine().kubeletVersion())) {
            return Stream.empty();
        }
        var pods = new ArrayList<PodDemand>();
        changes.unseen().forEach(pod -> pods.add(pod.demand()));
        for (int i = 0; i < arrived.size(); i++) {
            PodDemand demand = changes.arrivals().get(i).demand();
            if (arrived.get(i).unlisted() == null && demand.hidesResources()) {
                pods.add(demand);
            }
        }
        List<Allocation> before = Stream.concat(changes.steady().stream(), changes.released().stream())
                .toList();
        List<Allocation> after = Stream.concat(
                        changes.steady().stream(), arrived.stream().map(ListedPod::running))
                .toList();
        HiddenState hidden = hidden(empty.machine(), Map.of());
        return Stream.of(before, changes.steady(), after)
                .distinct()
                .map(empty.emptyWith(hidden, true)::with)
                .flatMap(state ->
                        pods.stream().flatMap(pod -> Admission.possibleOutcomes(state, pod, List.of()).stream()))
                .flatMap(outcome -> switch (outcome) {
                    case Verdict.Admitted admitted -> admitted.starting().memory().stream();
                    case Verdict.Rejected rejected -> rejected.abandoned().stream();
                });
    }

    /** Tells of a zone only if the blocks that it holds now would mislead. */
    HiddenState hidden(Machine machine, Map<Integer, Integer> unlistedCpus) {
        boolean guarded = KubeletRelease.guardsMemoryGroups(machine.kubeletVersion());
        var doubted = new HashMap<Integer, Set<ZoneSet>>();
        groups.forEach((zone, possible) -> {
            Set<ZoneSet> shown = zoneSets(blocks, zone);
            boolean plain = shown.isEmpty()
                    || (shown.size() == 1 && shown.containsAll(possible))
                    || (guarded && shown.equals(Set.of(ZoneSet.of(zone))));
            if (!plain) {
                doubted.put(zone, Set.copyOf(possible));
            }
        });
        List<MemoryBlock> lost = leaked.entrySet().stream()
                .map(leak -> new MemoryBlock(
                        leak.getKey().resource(),
                        leak.getValue(),
                        ZoneSet.of(leak.getKey().zone())))
                .sorted(Comparator.comparing(MemoryBlock::resource)
                        .thenComparingLong(block -> block.zones().bits()))
                .toList();
        return new HiddenState(unlistedCpus, doubted, lost);
    }

    private static Set<ZoneSet> zoneSets(List<MemoryBlock> some, int zone) {
        return Set.copyOf(some.stream()
                .map(MemoryBlock::zones)
                .filter(zones -> zones.contains(zone))
                .toList());
    }

    private static List<MemoryBlock> blocksOf(List<Allocation> allocations) {
        return allocations.stream()
                .flatMap(allocation -> allocation.memory().stream())
                .toList();
    }
}
