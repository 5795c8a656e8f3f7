package io.numaresources.model.machine;

import java.util.List;
import java.util.Map;

/**
 * One NUMA zone's hardware. It may have no cores.
 *
 * @param distances to each of the machine's zones, in the order of their ids
 * @param memoryCapacity bytes by resource name ({@code memory}, {@code hugepages-2Mi}); {@code memory} includes the
 *     huge pages
 * @param memoryAllocatable what the memory manager may hand out; empty unless its policy is Static
 * @param cpus the threads of all its cores
 */
public record Zone(
        int id,
        List<Core> cores,
        List<Integer> distances,
        Map<String, Long> memoryCapacity,
        Map<String, Long> memoryAllocatable,
        CpuSet cpus) {
    public Zone(
            int id,
            List<Core> cores,
            List<Integer> distances,
            Map<String, Long> memoryCapacity,
            Map<String, Long> memoryAllocatable) {
        this(
                id,
                cores,
                distances,
                memoryCapacity,
                memoryAllocatable,
                CpuSet.of(cores.stream()
                        .flatMapToInt(core -> core.threads().stream())
                        .toArray()));
    }

    /** The same zone, holding a list of its cores that others hold too. */
    public Zone with(List<Core> sameCores) {
        return new Zone(id, sameCores, distances, memoryCapacity, memoryAllocatable, cpus);
    }

    /** The hardware threads of one physical core. */
    public record Core(int socket, CpuSet threads) {}

    public Zone {
        cores = List.copyOf(cores);
        distances = List.copyOf(distances);
        memoryCapacity = Map.copyOf(memoryCapacity);
        memoryAllocatable = Map.copyOf(memoryAllocatable);
    }
}
