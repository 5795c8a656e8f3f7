package io.numaresources.scheduling;

import io.numaresources.kubelet.NodeState;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Two zones of 16 allocatable CPUs, 64 GiB and four GPUs. */
public final class Machines {
    public static final String GPU = "example.com/gpu";
    public static final Machine DEFAULT = of(Alignment.SINGLE_NUMA_NODE, Scope.CONTAINER, Map.of());

    private Machines() {}

    public static Machine of(Alignment alignment, Scope scope, Map<String, String> cpuOptions) {
        Map<String, Long> memory = Map.of("memory", 64L << 30);
        return new Machine(
                new KubeletPolicy(alignment, scope, true, cpuOptions, true, Map.of()),
                List.of(zone(0, memory, memory), zone(1, memory, memory)),
                CpuSet.parse("0-31"),
                List.of(new Devices(GPU, ZoneSet.of(0), 4), new Devices(GPU, ZoneSet.of(1), 4)));
    }

    static Machine withGpusInOneZone(Alignment alignment, Scope scope, int zone) {
        Machine machine = of(alignment, scope, Map.of());
        return new Machine(
                machine.policy(),
                machine.zones(),
                machine.allocatableCpus(),
                List.of(new Devices(GPU, ZoneSet.of(zone), 8)));
    }

    /** Eight cores of two threads, numbered as Linux does on two sockets. */
    public static Zone zone(int id, Map<String, Long> memory, Map<String, Long> allocatableMemory) {
        return zone(id, 8, memory, allocatableMemory);
    }

    static Zone zone(int id, int cores, Map<String, Long> memory, Map<String, Long> allocatableMemory) {
        return new Zone(
                id,
                IntStream.range(id * cores, (id + 1) * cores)
                        .mapToObj(core -> new Zone.Core(id, CpuSet.of(core, core + 2 * cores)))
                        .toList(),
                id == 0 ? List.of(10, 21) : List.of(21, 10),
                memory,
                allocatableMemory);
    }

    public static ZoneSet memoryGroup(NodeState node, int zone) {
        return new ZoneSet(node.memory().group(zone));
    }
}
