package io.numaresources.exporter;

import static java.util.Objects.requireNonNull;

import io.numaresources.exporter.podresources.AllocatableResponse;
import io.numaresources.exporter.podresources.ContainerEntry;
import io.numaresources.exporter.podresources.DeviceEntry;
import io.numaresources.exporter.podresources.ListResponse;
import io.numaresources.exporter.podresources.MemoryEntry;
import io.numaresources.exporter.podresources.PodEntry;
import io.numaresources.exporter.podresources.Topology;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ContainerPlacement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the kubelet's pod-resources service lists, in the model's types. */
record PodResources(Map<PodName, Assigned> pods) {

    private static final Comparator<MemoryBlock> BY_RESOURCE = Comparator.comparing(MemoryBlock::resource);

    record DeviceId(String resource, String id) {}

    /** What a pod's listed containers have between them. */
    record Assigned(
            CpuSet cpus,
            List<MemoryBlock> memory,
            Map<DeviceId, ZoneSet> devices,
            Map<String, ContainerShare> containers) {}

    /** A container's CPUs, and the zones of its devices and memory. */
    record ContainerShare(CpuSet cpus, ZoneSet otherZones) {
        ZoneSet zonesOn(Machine machine) {
            return cpus.isEmpty() ? otherZones : machine.zonesOf(cpus);
        }
    }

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

    Map<PodName, Allocation> allocations(Allocatable allocatable) {
        var allocations = new HashMap<PodName, Allocation>();
        pods.forEach((name, pod) -> allocations.put(
                name,
                new Allocation(
                        pod.cpus(),
                        pod.memory(),
                        allocatable.counted(pod.devices().keySet()))));
        return allocations;
    }

    /** All the zones in which each of the pod's containers holds something. */
    Map<String, ZoneSet> zonesByContainer(PodName name, Machine machine) {
        var zones = new HashMap<String, ZoneSet>();
        Optional.ofNullable(pods.get(name))
                .ifPresent(pod -> pod.containers()
                        .forEach((container, share) -> zones.put(
                                container, machine.zonesOf(share.cpus()).plus(share.otherZones()))));
        zones.values().removeIf(ZoneSet::isEmpty);
        return zones;
    }

    /** The containers of these pods that hold something in a zone. */
    List<ContainerPlacement.Placed> placed(List<PodName> names, Machine machine) {
        return names.stream()
                .filter(pods::containsKey)
                .flatMap(name -> requireNonNull(pods.get(name)).containers().entrySet().stream()
                        .map(container -> new ContainerPlacement.Placed(
                                name, container.getKey(), container.getValue().zonesOn(machine))))
                .filter(placed -> !placed.zones().isEmpty())
                .toList();
    }

    static Allocatable allocatable(AllocatableResponse response) {
        return new Allocatable(
                cpus(response.getCpuIdsList()), memory(response.getMemoryList()), devices(response.getDevicesList()));
    }

    static PodResources of(ListResponse response) {
        Map<PodName, List<PodEntry>> byName = response.getPodsList().stream()
                .collect(Collectors.groupingBy(pod -> new PodName(pod.getNamespace(), pod.getName())));
        var pods = new HashMap<PodName, Assigned>();
        byName.forEach((name, namesakes) -> pods.put(name, assigned(namesakes)));
        return new PodResources(pods);
    }

    /** A pod that is ending and its successor can be listed under one name. */
    private static Assigned assigned(List<PodEntry> namesakes) {
        var cpuIds = new ArrayList<Long>();
        var memory = new ArrayList<MemoryEntry>();
        var devices = new ArrayList<DeviceEntry>();
        var containers = new HashMap<String, ContainerShare>();
        for (PodEntry pod : namesakes) {
            cpuIds.addAll(pod.getCpuIdsList());
            memory.addAll(pod.getMemoryList());
            for (ContainerEntry container : pod.getContainersList()) {
                cpuIds.addAll(container.getCpuIdsList());
                memory.addAll(pod.getMemoryCount() == 0 ? container.getMemoryList() : List.of());
                devices.addAll(container.getDevicesList());
                containers.put(container.getName(), share(container));
            }
        }
        return new Assigned(cpus(cpuIds), memory(memory), devices(devices), containers);
    }

    private static ContainerShare share(ContainerEntry container) {
        Stream<Topology> topologies = Stream.concat(
                container.getDevicesList().stream().map(DeviceEntry::getTopology),
                container.getMemoryList().stream().map(MemoryEntry::getTopology));
        return new ContainerShare(
                cpus(container.getCpuIdsList()),
                topologies.map(PodResources::zones).reduce(ZoneSet.NONE, ZoneSet::plus));
    }

    private static CpuSet cpus(List<Long> ids) {
        return CpuSet.of(ids.stream().mapToInt(Long::intValue).toArray());
    }

    private static List<MemoryBlock> memory(List<MemoryEntry> entries) {
        return entries.stream()
                .map(entry -> new MemoryBlock(entry.getResource(), entry.getBytes(), zones(entry.getTopology())))
                .sorted(BY_RESOURCE)
                .toList();
    }

    /** A device that is local to several zones comes once for each. */
    private static Map<DeviceId, ZoneSet> devices(List<DeviceEntry> entries) {
        var devices = new HashMap<DeviceId, ZoneSet>();
        for (DeviceEntry entry : entries) {
            for (String id : entry.getIdsList()) {
                devices.merge(new DeviceId(entry.getResource(), id), zones(entry.getTopology()), ZoneSet::plus);
            }
        }
        return devices;
    }

    /** Some device plugins pass on the kernel's -1 for "no affinity". */
    private static ZoneSet zones(Topology topology) {
        return ZoneSet.of(topology.getNodesList().stream()
                .filter(zone -> zone.getId() >= 0 && zone.getId() < Long.SIZE)
                .mapToInt(zone -> (int) zone.getId())
                .toArray());
    }
}
