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

    private static final Comparator<MemoryBlock> BY_RESOURCE = Comparator.comparing(MemoryBlock::resource);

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
        var budgets = new HashMap<PodName, Message>();
        for (Message pod : Message.of(response).messages(1)) {
            var name = new PodName(pod.text(2), pod.text(1));
            containers.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(pod.messages(3));
            budgets.put(name, pod);
        }
        var pods = new HashMap<PodName, Assigned>();
        for (var pod : containers.entrySet()) {
            pods.put(pod.getKey(), assigned(pod.getValue(), 2));
        }
        for (var pod : budgets.entrySet()) {
            // From 1.37 a pod that is pinned as a whole has CPUs and memory of its own, which include its containers'.
            CpuSet cpus = cpus(pod.getValue(), 4);
            List<MemoryBlock> memory = memory(pod.getValue(), 5);
            pods.computeIfPresent(
                    pod.getKey(),
                    (_, own) -> new Assigned(
                            own.cpus().plus(cpus), memory.isEmpty() ? own.memory() : memory, own.devices()));
        }
        return new PodResources(pods);
    }

    /** Both kinds of message have devices, CPU ids and memory in three fields in a row. */
    private static Assigned assigned(List<Message> holders, int devicesField) throws IOException {
        CpuSet cpus = CpuSet.EMPTY;
        var memory = new ArrayList<MemoryBlock>();
        var devices = new HashMap<DeviceId, ZoneSet>();
        for (Message holder : holders) {
            // A device that is local to several zones comes once for each.
            for (Message some : holder.messages(devicesField)) {
                for (String id : some.texts(2)) {
                    devices.merge(new DeviceId(some.text(1), id), zones(some), ZoneSet::plus);
                }
            }
            cpus = cpus.plus(cpus(holder, devicesField + 1));
            memory.addAll(memory(holder, devicesField + 2));
        }
        memory.sort(BY_RESOURCE);
        return new Assigned(cpus, memory, devices);
    }

    private static CpuSet cpus(Message holder, int field) throws IOException {
        return CpuSet.of(holder.numbers(field).stream().mapToInt(Long::intValue).toArray());
    }

    private static List<MemoryBlock> memory(Message holder, int field) throws IOException {
        var blocks = new ArrayList<MemoryBlock>();
        for (Message block : holder.messages(field)) {
            blocks.add(new MemoryBlock(block.text(1), block.number(2), zones(block)));
        }
        blocks.sort(BY_RESOURCE);
        return blocks;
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
