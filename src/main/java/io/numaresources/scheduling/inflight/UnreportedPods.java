package io.numaresources.scheduling.inflight;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The running pods that another exporter's report does not subtract. Their zones are unknown, so this gives each way
 * that they could lie in the zones or, where those are too many, charges every zone with all of them.
 */
final class UnreportedPods {
    private static final int MOST_PLACEMENTS = 64;

    private final Machine machine;
    private final NodeState empty;
    private final Allocation reported;
    private final CpuSet free;

    /** The CPUs that are charged will be others than those that are {@code taken}. */
    UnreportedPods(NodeState empty, Allocation reported, CpuSet taken) {
        this.machine = empty.machine();
        this.empty = empty;
        this.reported = reported;
        this.free = machine.allocatableCpus().minus(taken);
    }

    /**
     * What is held besides the report's amounts, in each possible case; empty if nothing is.
     *
     * @param shown the pods that the report should have subtracted
     */
    List<Allocation> possibleAllocations(List<PodDemand> shown, List<PodDemand> notShown) {
        List<Map<String, Long>> parts = new ArrayList<>(parts(shown));
        Map<String, Long> missing = sum(parts);
        Map<String, Long> subtracted = reported.amounts();
        subtracted.forEach((resource, amount) ->
                missing.computeIfPresent(resource, (_, all) -> all > amount ? all - amount : null));
        if (missing.isEmpty()) {
            parts.clear();
        }
        boolean partly = !missing.isEmpty() && !subtracted.isEmpty();
        List<Map<String, Long>> later = parts(notShown);
        parts.addAll(later);
        if (parts.isEmpty()) {
            return List.of();
        }
        Set<List<Map<String, Long>>> placements =
                partly || machine.policy().alignment() != Alignment.SINGLE_NUMA_NODE ? Set.of() : placements(parts);
        return placements.isEmpty()
                ? List.of(allocation(Collections.nCopies(machine.zones().size(), sum(List.of(missing, sum(later))))))
                : placements.stream().map(this::allocation).toList();
    }

    /** The amounts by zone in each way that the parts fit the empty zones; none if there are too many ways. */
    private Set<List<Map<String, Long>>> placements(List<Map<String, Long>> parts) {
        Set<List<Map<String, Long>>> placements =
                Set.of(Collections.nCopies(machine.zones().size(), Map.of()));
        for (Map<String, Long> part : parts) {
            var next = new LinkedHashSet<List<Map<String, Long>>>();
            for (List<Map<String, Long>> byZone : placements) {
                for (int index = 0; index < byZone.size(); index++) {
                    int zone = machine.zones().get(index).id();
                    var extended = new ArrayList<>(byZone);
                    extended.set(index, sum(List.of(byZone.get(index), part)));
                    if (extended.get(index).entrySet().stream()
                            .allMatch(held -> held.getValue() <= empty.allocatable(held.getKey(), zone))) {
                        next.add(extended);
                    }
                }
            }
            placements = next.size() > MOST_PLACEMENTS ? Set.of() : next;
        }
        return placements;
    }

    /** What the kubelet keeps together in a zone: each pod, or each of its listed containers. */
    private List<Map<String, Long>> parts(List<PodDemand> pods) {
        var parts = new ArrayList<Map<String, Long>>();
        for (PodDemand pod : pods) {
            List<Map<String, Long>> containers = pod.containers().stream()
                    .filter(container -> !container.runsToCompletion())
                    .map(this::amounts)
                    .toList();
            parts.addAll(machine.policy().scope() == Scope.POD ? List.of(sum(containers)) : containers);
        }
        parts.removeIf(Map::isEmpty);
        return parts;
    }

    /** Only those that the report puts in zones. */
    private Map<String, Long> amounts(ContainerDemand container) {
        var amounts = new HashMap<>(container.extended());
        amounts.putAll(machine.policy().staticMemory() ? container.pinnedMemory() : Map.of());
        amounts.put(Quantities.CPU, (long) container.exclusiveCpus());
        amounts.entrySet()
                .removeIf(amount -> amount.getValue() == 0
                        || machine.zones().stream()
                                .allMatch(zone -> empty.allocatable(amount.getKey(), zone.id()) == 0));
        return amounts;
    }

    private static Map<String, Long> sum(List<Map<String, Long>> parts) {
        var sum = new TreeMap<String, Long>();
        parts.forEach(part -> part.forEach((resource, amount) -> sum.merge(resource, amount, Long::sum)));
        return sum;
    }

    private Allocation allocation(List<Map<String, Long>> byZone) {
        CpuSet cpus = CpuSet.EMPTY;
        var memory = new ArrayList<MemoryBlock>();
        var devices = new ArrayList<Devices>();
        for (int index = 0; index < byZone.size(); index++) {
            Zone zone = machine.zones().get(index);
            for (var amount : byZone.get(index).entrySet()) {
                if (amount.getKey().equals(Quantities.CPU)) {
                    cpus = cpus.plus(CpuSet.of(zone.cpus().intersection(free).stream()
                            .limit(amount.getValue())
                            .toArray()));
                } else if (Quantities.isMemory(amount.getKey())) {
                    memory.add(new MemoryBlock(amount.getKey(), amount.getValue(), ZoneSet.of(zone.id())));
                } else {
                    devices.add(new Devices(
                            amount.getKey(),
                            ZoneSet.of(zone.id()),
                            Math.clamp(amount.getValue(), 0, Integer.MAX_VALUE)));
                }
            }
        }
        return new Allocation(cpus, memory, devices);
    }
}
