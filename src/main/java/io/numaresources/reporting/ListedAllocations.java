package io.numaresources.reporting;

import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodDemand.Pinning;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import java.util.TreeMap;

/** The comparison of what the kubelet lists for a pod with the pod's demand on that machine. */
final class ListedAllocations {
    private ListedAllocations() {}

    /** Whether the listing proves that the admission is over: every listed container has all that it asks for. */
    static boolean isWhole(Machine machine, Allocation allocation, PodDemand pod) {
        if (pod.pinning() == Pinning.AS_A_POD || (allocation.isEmpty() && pod.holdsOn(machine))) {
            return false;
        }
        long memory = allocation.memory().stream().mapToLong(MemoryBlock::bytes).sum();
        long wantedMemory = pod.listedTotal(container -> container.pinnedMemory().values().stream()
                .mapToLong(Long::longValue)
                .sum());
        long wantedCpus = pod.listedTotal(ContainerDemand::exclusiveCpus);
        return allocation.cpus().size() == (machine.policy().staticCpus() ? wantedCpus : 0)
                && memory == (machine.policy().staticMemory() ? wantedMemory : 0)
                && machine.devices().stream()
                        .map(Devices::resource)
                        .allMatch(resource -> allocation.devices().stream()
                                        .filter(held -> held.resource().equals(resource))
                                        .mapToLong(Devices::count)
                                        .sum()
                                == pod.listedTotal(one -> one.extended().getOrDefault(resource, 0L)));
    }

    /** The memory of a pod that is pinned as a whole is its budget. Each container that shares lists the same bytes. */
    static Allocation withBudget(Allocation allocation, PodDemand pod) {
        if (pod.pinning() != Pinning.AS_A_POD || allocation.memory().isEmpty()) {
            return allocation;
        }
        ZoneSet zones = allocation.memory().getFirst().zones();
        return new Allocation(
                allocation.cpus(),
                new TreeMap<>(pod.whole().pinnedMemory())
                        .entrySet().stream()
                                .map(budget -> new MemoryBlock(budget.getKey(), budget.getValue(), zones))
                                .toList(),
                allocation.devices());
    }
}
