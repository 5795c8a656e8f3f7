package io.numaresources.health.nodes;

import io.numaresources.kubelet.NodeState;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What is free on a node and yet out of reach of every pod with exclusive CPUs: the threads of broken cores under
 * {@code full-pcpus-only} and, where a pod must fit one zone, all that is left in a zone without CPUs or memory.
 *
 * @param amounts whole CPUs, bytes or devices by resource, none of them 0
 */
public record StrandedCapacity(Map<String, Long> amounts) {
    static final StrandedCapacity NOTHING = new StrandedCapacity(Map.of());

    /** Real zones have odd sizes, and a remainder below this runs no workload. */
    private static final long LEAST_USEFUL_MEMORY = 64L << 20;

    public static StrandedCapacity on(NodeState state) {
        Machine machine = state.machine();
        KubeletPolicy policy = machine.policy();
        boolean oneZone = policy.alignment() == Alignment.SINGLE_NUMA_NODE || policy.alignment() == Alignment.UNKNOWN;
        var amounts = new TreeMap<String, Long>();
        for (Zone zone : machine.zones()) {
            CpuSet cpus = zone.cpus();
            long free = cpus.intersection(state.freeCpus()).size();
            long usable = policy.fullPcpusOnly() ? onWholeCores(zone, state.freeCpus()) : free;
            boolean outOfMemory = policy.staticMemory() && state.free("memory", zone.id()) < LEAST_USEFUL_MEMORY;
            // A zone that never had CPUs to give has lost nothing to placement.
            if (oneZone && cpus.intersects(machine.allocatableCpus()) && (usable == 0 || outOfMemory)) {
                usable = 0;
                for (String resource : localTo(zone, machine)) {
                    if (!(outOfMemory && resource.equals("memory"))) {
                        amounts.merge(resource, state.free(resource, zone.id()), Long::sum);
                    }
                }
            }
            amounts.merge("cpu", free - usable, Long::sum);
        }
        amounts.values().removeIf(amount -> amount == 0);
        return amounts.isEmpty() ? NOTHING : new StrandedCapacity(Collections.unmodifiableMap(amounts));
    }

    private static long onWholeCores(Zone zone, CpuSet free) {
        return zone.cores().stream()
                .filter(core -> free.containsAll(core.threads()))
                .mapToLong(core -> core.threads().size())
                .sum();
    }

    /** Leaves out devices that another zone can use as well. */
    private static Set<String> localTo(Zone zone, Machine machine) {
        var resources = new TreeSet<String>();
        machine.devices().forEach(devices -> resources.add(devices.resource()));
        machine.devices().stream()
                .filter(devices -> devices.zones().size() > 1 && devices.zones().contains(zone.id()))
                .map(Devices::resource)
                .forEach(resources::remove);
        resources.addAll(zone.memoryAllocatable().keySet());
        return resources;
    }
}
