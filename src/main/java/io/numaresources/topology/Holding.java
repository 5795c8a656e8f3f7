package io.numaresources.topology;

import java.util.List;

/**
 * What one pod holds exclusively, over all its containers.
 *
 * @param devices a device that has turned unhealthy is no longer among the machine's, and is not counted here
 */
public record Holding(CpuSet cpus, List<MemoryBlock> memory, List<Devices> devices) {
    public static final Holding NOTHING = new Holding(CpuSet.EMPTY, List.of(), List.of());

    /** Memory or huge pages pinned to zones. A block over several zones ties them into a group. */
    public record MemoryBlock(String resource, long bytes, ZoneSet zones) {}

    public Holding {
        memory = List.copyOf(memory);
        devices = List.copyOf(devices);
    }

    public boolean isEmpty() {
        return cpus.isEmpty() && memory.isEmpty() && devices.isEmpty();
    }
}
