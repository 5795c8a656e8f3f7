package io.numaresources.model.machine;

import io.numaresources.k8s.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The CPUs, memory and devices that one pod holds exclusively, over all its containers.
 *
 * @param devices a device that has turned unhealthy is no longer among the machine's, and is not counted here
 */
public record Allocation(CpuSet cpus, List<MemoryBlock> memory, List<Devices> devices) {
    public static final Allocation NOTHING = new Allocation(CpuSet.EMPTY, List.of(), List.of());

    /** Memory or huge pages pinned to zones. A block over several zones ties them into a group. */
    public record MemoryBlock(String resource, long bytes, ZoneSet zones) {}

    public Allocation {
        memory = List.copyOf(memory);
        devices = List.copyOf(devices);
    }

    public boolean isEmpty() {
        return cpus.isEmpty() && memory.isEmpty() && devices.isEmpty();
    }

    /** All that it holds by resource, in whole CPUs, bytes or devices. No amount is 0. */
    public Map<String, Long> amounts() {
        var amounts = new HashMap<>(Map.of(Quantities.CPU, (long) cpus.size()));
        memory.forEach(block -> amounts.merge(block.resource(), block.bytes(), Long::sum));
        devices.forEach(held -> amounts.merge(held.resource(), (long) held.count(), Long::sum));
        amounts.values().removeIf(amount -> amount == 0);
        return amounts;
    }

    public Allocation plus(Allocation other) {
        return other.isEmpty()
                ? this
                : new Allocation(
                        cpus.plus(other.cpus),
                        Stream.concat(memory.stream(), other.memory.stream()).toList(),
                        Stream.concat(devices.stream(), other.devices.stream()).toList());
    }

    /** Without the CPUs of the other, and without one block or one entry of devices for each equal one of it. */
    public Allocation minus(Allocation other) {
        var blocks = new ArrayList<>(memory);
        other.memory.forEach(blocks::remove);
        var pools = new ArrayList<>(devices);
        other.devices.forEach(pools::remove);
        return new Allocation(cpus.minus(other.cpus), blocks, pools);
    }

    /** The devices of each kind that it has more of than the other. */
    public List<Devices> devicesBeyond(Allocation other) {
        var counts = new LinkedHashMap<Devices, Integer>();
        devices.forEach(
                held -> counts.merge(new Devices(held.resource(), held.zones(), 0), held.count(), Integer::sum));
        other.devices.forEach(
                held -> counts.merge(new Devices(held.resource(), held.zones(), 0), -held.count(), Integer::sum));
        return counts.entrySet().stream()
                .filter(rest -> rest.getValue() > 0)
                .map(rest -> new Devices(rest.getKey().resource(), rest.getKey().zones(), rest.getValue()))
                .toList();
    }
}
