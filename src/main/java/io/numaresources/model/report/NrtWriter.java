package io.numaresources.model.report;

import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.api.NodeResourceTopology.Attribute;
import io.numaresources.api.NodeResourceTopology.Cost;
import io.numaresources.api.NodeResourceTopology.Resource;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The writer of a report as a NodeResourceTopology: the standard fields for every reader, and our attributes beside
 * them.
 */
public final class NrtWriter {
    private static final String FINGERPRINT_ANNOTATION = "topology.node.k8s.io/fingerprint";

    private NrtWriter() {}

    /** Writes the report, with the standard fields and the fingerprint made from {@code counted}. */
    public static NodeResourceTopology write(
            String node, Report report, List<ListedPod> counted, Fingerprinting fingerprinting) {
        var nrt = new NodeResourceTopology();
        nrt.getMetadata().setName(node);
        KubeletPolicy policy = report.machine().policy();
        var attributes = new ArrayList<Attribute>();
        attributes.add(new Attribute(NrtAttributes.POLICY, policy.alignment().text()));
        if (policy.alignment() != KubeletPolicy.Alignment.UNKNOWN) {
            attributes.add(
                    new Attribute(NrtAttributes.SCOPE, policy.scope().name().toLowerCase(Locale.ROOT)));
        }
        if (fingerprinting != Fingerprinting.Disabled) {
            boolean all = fingerprinting == Fingerprinting.Enabled;
            String fingerprint = PodFingerprint.of(counted.stream()
                    .filter(pod -> all || isAligned(pod.listed()))
                    .map(ListedPod::name)
                    .toList());
            attributes.add(new Attribute(NrtAttributes.FINGERPRINT, fingerprint));
            attributes.add(new Attribute(
                    NrtAttributes.FINGERPRINT_METHOD, all ? NrtAttributes.METHOD_ALL : NrtAttributes.METHOD_EXCLUSIVE));
            nrt.getMetadata().setAnnotations(Map.of(FINGERPRINT_ANNOTATION, fingerprint));
        }
        attributes.add(new Attribute(NrtAttributes.FORMAT, NrtAttributes.FORMAT_VERSION));
        attributes.add(new Attribute(NrtAttributes.GROUP, report.group()));
        attributes.add(new Attribute(NrtAttributes.BOOT_ID, report.bootId()));
        attributes.add(new Attribute(NrtAttributes.MACHINE, ReportJson.machine(report.machine())));
        attributes.add(new Attribute(NrtAttributes.PODS, ReportJson.pods(report.pods())));
        if (!report.hidden().equals(HiddenState.NONE)) {
            attributes.add(new Attribute(NrtAttributes.HIDDEN, ReportJson.hidden(report.hidden())));
        }
        if (report.extendedResources() != null) {
            attributes.add(
                    new Attribute(NrtAttributes.EXTENDED_RESOURCES, ReportJson.names(report.extendedResources())));
        }
        if (!report.problems().isEmpty()) {
            attributes.add(new Attribute(NrtAttributes.PROBLEMS, ReportJson.problems(report.problems())));
        }
        nrt.attributes = attributes;
        nrt.zones =
                zones(report.machine(), counted.stream().map(ListedPod::running).toList());
        return nrt;
    }

    private static boolean isAligned(Allocation allocation) {
        return !allocation.cpus().isEmpty()
                || !allocation.memory().isEmpty()
                || allocation.devices().stream()
                        .anyMatch(devices -> !devices.zones().isEmpty());
    }

    private static List<NodeResourceTopology.Zone> zones(Machine machine, List<Allocation> allocations) {
        CpuSet freeCpus = allocations.stream().map(Allocation::cpus).reduce(machine.allocatableCpus(), CpuSet::minus);
        Map<Integer, Map<String, Long>> freeMemory = freeMemory(machine, allocations);
        List<Devices> heldDevices =
                allocations.stream().flatMap(held -> held.devices().stream()).toList();
        return machine.zones().stream()
                .map(zone -> {
                    var resources = new TreeMap<String, Resource>();
                    CpuSet cpus = zone.cpus();
                    put(
                            resources,
                            "cpu",
                            cpus.size(),
                            cpus.intersection(machine.allocatableCpus()).size(),
                            cpus.intersection(freeCpus).size());
                    // Without the static memory manager, memory belongs to no zone.
                    if (machine.policy().staticMemory()) {
                        zone.memoryCapacity()
                                .forEach((name, capacity) -> put(
                                        resources,
                                        name,
                                        capacity,
                                        zone.memoryAllocatable().getOrDefault(name, 0L),
                                        freeMemory
                                                .getOrDefault(zone.id(), Map.of())
                                                .getOrDefault(name, 0L)));
                    }
                    Map<String, Long> held = count(heldDevices, zone);
                    count(machine.devices(), zone)
                            .forEach((name, count) ->
                                    put(resources, name, count, count, count - held.getOrDefault(name, 0L)));
                    return new NodeResourceTopology.Zone(
                            NrtAttributes.ZONE_PREFIX + zone.id(),
                            NrtAttributes.ZONE_TYPE,
                            null,
                            costs(machine, zone),
                            null,
                            List.copyOf(resources.values()));
                })
                .toList();
    }

    /** The kubelet fills the zones of a block in the order of their ids. */
    private static Map<Integer, Map<String, Long>> freeMemory(Machine machine, List<Allocation> allocations) {
        var free = new TreeMap<Integer, Map<String, Long>>();
        machine.zones().forEach(zone -> free.put(zone.id(), new HashMap<>(zone.memoryAllocatable())));
        allocations.stream().flatMap(allocation -> allocation.memory().stream()).forEach(block -> {
            long left = block.bytes();
            for (var zone : free.entrySet()) {
                if (block.zones().contains(zone.getKey())) {
                    long taken = Math.min(left, zone.getValue().getOrDefault(block.resource(), 0L));
                    zone.getValue().merge(block.resource(), -taken, Long::sum);
                    left -= taken;
                }
            }
        });
        return free;
    }

    private static Map<String, Long> count(List<Devices> devices, Zone zone) {
        var counts = new HashMap<String, Long>();
        devices.stream()
                .filter(some -> some.zones().contains(zone.id()))
                .forEach(some -> counts.merge(some.resource(), (long) some.count(), Long::sum));
        return counts;
    }

    private static List<Cost> costs(Machine machine, Zone zone) {
        return IntStream.range(
                        0, Math.min(machine.zones().size(), zone.distances().size()))
                .mapToObj(i -> new Cost(
                        NrtAttributes.ZONE_PREFIX + machine.zones().get(i).id(),
                        zone.distances().get(i).longValue()))
                .toList();
    }

    private static void put(Map<String, Resource> resources, String name, long capacity, long allocatable, long free) {
        resources.put(name, new Resource(name, quantity(capacity), quantity(allocatable), quantity(Math.max(0, free))));
    }

    private static Quantity quantity(long amount) {
        return new Quantity(Long.toString(amount));
    }
}
