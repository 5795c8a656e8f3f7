package io.numaresources.reporting;

import io.numaresources.admission.ContainerDemand;
import io.numaresources.admission.PodDemand;
import io.numaresources.admission.PodDemand.Pinning;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.Machine;
import io.numaresources.topology.ZoneSet;
import java.util.TreeMap;

/** Sets what the kubelet lists for a pod against the pod's demand on that machine. */
final class ListedHoldings {
    private ListedHoldings() {}

    /** Whether the listing proves that the admission is over: every listed container has all that it asks for. */
    static boolean isWhole(Machine machine, Holding holding, PodDemand pod) {
        if (pod.pinning() == Pinning.AS_A_POD || (holding.isEmpty() && pod.holdsOn(machine))) {
            return false;
        }
        long memory = holding.memory().stream().mapToLong(MemoryBlock::bytes).sum();
        long wantedMemory = pod.listedTotal(container -> container.pinnedMemory().values().stream()
                .mapToLong(Long::longValue)
                .sum());
        long wantedCpus = pod.listedTotal(ContainerDemand::exclusiveCpus);
        return holding.cpus().size() == (machine.policy().staticCpus() ? wantedCpus : 0)
                && memory == (machine.policy().staticMemory() ? wantedMemory : 0)
                && machine.devices().stream()
                        .map(Devices::resource)
                        .allMatch(resource -> holding.devices().stream()
                                        .filter(held -> held.resource().equals(resource))
                                        .mapToLong(Devices::count)
                                        .sum()
                                == pod.listedTotal(one -> one.extended().getOrDefault(resource, 0L)));
    }

    /** The memory of a pod that is pinned as a whole is its budget. Each container that shares lists the same bytes. */
    static Holding withBudget(Holding holding, PodDemand pod) {
        if (pod.pinning() != Pinning.AS_A_POD || holding.memory().isEmpty()) {
            return holding;
        }
        ZoneSet zones = holding.memory().getFirst().zones();
        return new Holding(
                holding.cpus(),
                new TreeMap<>(pod.whole().pinnedMemory())
                        .entrySet().stream()
                                .map(budget -> new MemoryBlock(budget.getKey(), budget.getValue(), zones))
                                .toList(),
                holding.devices());
    }
}
