package io.numaresources.exporter;

import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.PodName;
import io.numaresources.topology.ZoneSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The kubelet's pod-resources messages, read by their field numbers. */
record PodResources(Map<PodName, Assigned> pods) {

    record DeviceId(String resource, String id) {}

    /** What a pod's listed containers have between them. */
    record Assigned(CpuSet cpus, List<MemoryBlock> memory, Map<DeviceId, ZoneSet> devices) {}

    /** All that the kubelet can hand out. Unhealthy devices are not among it. */
    record Allocatable(CpuSet cpus, List<MemoryBlock> memory, Map<DeviceId, ZoneSet> devices) {
        List<Devices> counted(Collection<DeviceId> ids) {
            Map<Devices, Long> counts = ids.stream()
                    .filter(devices::containsKey)
                    .collect(Collectors.groupingBy(
                            id -> new Devices(id.resource(), devices.getOrDefault(id, ZoneSet.NONE), 0),
                            Collectors.counting()));
            return counts.entrySet().stream()
                    .map(count -> new Devices(
                            count.getKey().resource(),
                            count.getKey().zones(),
                            count.getValue().intValue()))
                    .sorted(Comparator.comparing(Devices::resource)
                            .thenComparingLong(some -> some.zones().bits()))
                    .toList();
        }
    }

    Map<PodName, Holding> holdings(Allocatable allocatable) {
        var holdings = new HashMap<PodName, Holding>();
        pods.forEach((name, pod) -> holdings.put(
                name,
                new Holding(
                        pod.cpus(),
                        pod.memory(),
                        allocatable.counted(pod.devices().keySet()))));
        return holdings;
    }

    static Allocatable allocatable(ByteBuffer response) throws IOException {
        Assigned all = assigned(List.of(Message.of(response)), 1);
        return new Allocatable(all.cpus(), all.memory(), all.devices());
    }

    static PodResources list(ByteBuffer response) throws IOException {
        var containers = new HashMap<PodName, List<Message>>();
        for (Message pod : Message.of(response).messages(1)) {
            containers
                    .computeIfAbsent(new PodName(pod.text(2), pod.text(1)), _ -> new ArrayList<>())
                    .addAll(pod.messages(3));
        }
        var pods = new HashMap<PodName, Assigned>();
        for (var pod : containers.entrySet()) {
            pods.put(pod.getKey(), assigned(pod.getValue(), 2));
        }
        return new PodResources(pods);
    }

    /** Both kinds of message have devices, CPU ids and memory in three fields in a row. */
    private static Assigned assigned(List<Message> holders, int devicesField) throws IOException {
        var cpus = new ArrayList<Long>();
        var memory = new ArrayList<MemoryBlock>();
        var devices = new HashMap<DeviceId, ZoneSet>();
        for (Message holder : holders) {
            // A device that is local to several zones comes once for each.
            for (Message some : holder.messages(devicesField)) {
                for (String id : some.texts(2)) {
                    devices.merge(new DeviceId(some.text(1), id), zones(some), ZoneSet::plus);
                }
            }
            cpus.addAll(holder.numbers(devicesField + 1));
            for (Message block : holder.messages(devicesField + 2)) {
                memory.add(new MemoryBlock(block.text(1), block.number(2), zones(block)));
            }
        }
        memory.sort(Comparator.comparing(MemoryBlock::resource));
        return new Assigned(CpuSet.of(cpus.stream().mapToInt(Long::intValue).toArray()), memory, devices);
    }

    private static ZoneSet zones(Message holder) throws IOException {
        ZoneSet zones = ZoneSet.NONE;
        for (Message topology : holder.messages(3)) {
            for (Message zone : topology.messages(1)) {
                long id = zone.number(1);
                // Some device plugins pass on the kernel's -1 for "no affinity".
                if (id >= 0 && id < Long.SIZE) {
                    zones = zones.plus(ZoneSet.of((int) id));
                }
            }
        }
        return zones;
    }
}
