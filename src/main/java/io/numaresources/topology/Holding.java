package io.numaresources.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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

    public Holding plus(Holding other) {
        return new Holding(
                cpus.plus(other.cpus),
                Stream.concat(memory.stream(), other.memory.stream()).toList(),
                Stream.concat(devices.stream(), other.devices.stream()).toList());
    }

    /** Without the CPUs of the other, and without one block or one entry of devices for each equal one of it. */
    public Holding minus(Holding other) {
        var blocks = new ArrayList<>(memory);
        other.memory.forEach(blocks::remove);
        var pools = new ArrayList<>(devices);
        other.devices.forEach(pools::remove);
        return new Holding(cpus.minus(other.cpus), blocks, pools);
    }
}
