package io.numaresources.exporter;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.PodName;
import io.numaresources.topology.ZoneSet;
import java.io.IOException;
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

    static Allocatable allocatable(UnknownFieldSet response) throws InvalidProtocolBufferException {
        Assigned all = assigned(List.of(response), 1);
        return new Allocatable(all.cpus(), all.memory(), all.devices());
    }

    static PodResources list(UnknownFieldSet response) throws InvalidProtocolBufferException {
        var containers = new HashMap<PodName, List<UnknownFieldSet>>();
        for (UnknownFieldSet pod : messages(response, 1)) {
            containers
                    .computeIfAbsent(new PodName(text(pod, 2), text(pod, 1)), _ -> new ArrayList<>())
                    .addAll(messages(pod, 3));
        }
        var pods = new HashMap<PodName, Assigned>();
        for (var pod : containers.entrySet()) {
            pods.put(pod.getKey(), assigned(pod.getValue(), 2));
        }
        return new PodResources(pods);
    }

    /** Both kinds of message have devices, CPU ids and memory in three fields in a row. */
    private static Assigned assigned(List<UnknownFieldSet> holders, int devicesField)
            throws InvalidProtocolBufferException {
        CpuSet cpus = CpuSet.EMPTY;
        var memory = new ArrayList<MemoryBlock>();
        var devices = new HashMap<DeviceId, ZoneSet>();
        for (UnknownFieldSet holder : holders) {
            // A device that is local to several zones comes once for each.
            for (UnknownFieldSet some : messages(holder, devicesField)) {
                for (ByteString id : some.getField(2).getLengthDelimitedList()) {
                    devices.merge(new DeviceId(text(some, 1), id.toStringUtf8()), zones(some), ZoneSet::plus);
                }
            }
            cpus = cpus.plus(cpus(holder.getField(devicesField + 1)));
            for (UnknownFieldSet block : messages(holder, devicesField + 2)) {
                memory.add(new MemoryBlock(text(block, 1), number(block, 2), zones(block)));
            }
        }
        memory.sort(Comparator.comparing(MemoryBlock::resource));
        return new Assigned(cpus, memory, devices);
    }

    private static CpuSet cpus(UnknownFieldSet.Field field) throws InvalidProtocolBufferException {
        var ids = new ArrayList<>(field.getVarintList());
        for (ByteString packed : field.getLengthDelimitedList()) {
            try {
                CodedInputStream input = packed.newCodedInput();
                while (!input.isAtEnd()) {
                    ids.add(input.readInt64());
                }
            } catch (IOException e) {
                throw new InvalidProtocolBufferException(e);
            }
        }
        return CpuSet.of(ids.stream().mapToInt(Long::intValue).toArray());
    }

    private static ZoneSet zones(UnknownFieldSet holder) throws InvalidProtocolBufferException {
        ZoneSet zones = ZoneSet.NONE;
        for (UnknownFieldSet topology : messages(holder, 3)) {
            for (UnknownFieldSet zone : messages(topology, 1)) {
                long id = number(zone, 1);
                // Some device plugins pass on the kernel's -1 for "no affinity".
                if (id >= 0 && id < Long.SIZE) {
                    zones = zones.plus(ZoneSet.of((int) id));
                }
            }
        }
        return zones;
    }

    private static List<UnknownFieldSet> messages(UnknownFieldSet parent, int field)
            throws InvalidProtocolBufferException {
        var messages = new ArrayList<UnknownFieldSet>();
        for (ByteString bytes : parent.getField(field).getLengthDelimitedList()) {
            messages.add(UnknownFieldSet.parseFrom(bytes));
        }
        return messages;
    }

    private static String text(UnknownFieldSet message, int field) {
        List<ByteString> values = message.getField(field).getLengthDelimitedList();
        return values.isEmpty() ? "" : values.getLast().toStringUtf8();
    }

    /** Zero is sent as no field at all. */
    private static long number(UnknownFieldSet message, int field) {
        List<Long> values = message.getField(field).getVarintList();
        return values.isEmpty() ? 0 : values.getLast();
    }
}
