package io.numaresources.scheduling.scoring;

import io.numaresources.k8s.Quantities;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A node's room as a table. There is a row for each zone with CPUs and a last one for the whole node, and a column for each
 * resource, in whole CPUs, bytes or devices. A resource that the kubelet does not pin counts in full in every zone.
 */
final class FreeRoom {
    final String[] resources;
    final int[] zoneIds;

    /** Each table is one array, row after row. A call reads thousands of them, and waits mostly for memory. */
    final double[] allocatable;

    final double[] free;

    /** The sum of the squares of what each pod holds. It is large where the end of a single pod would free much. */
    final double[] lumps;

    final boolean[] pinned;
    final boolean spansZones;

    /** The rows of the zones, those with the fewest free CPUs first. */
    final int[] fullestFirst;

    FreeRoom(NodeInfo node, ZoneCapacity counts) {
        Machine machine = node.expected().orElseThrow().machine();
        Map<String, Long> totals = node.inputs().node().allocatable();
        Map<String, Long> requested = node.requested();
        List<Zone> zones =
                machine.zones().stream().filter(zone -> !zone.cores().isEmpty()).toList();
        resources = totals.keySet().stream()
                .filter(name -> totals.getOrDefault(name, 0L) > 0
                        && (name.equals(Quantities.CPU) || Quantities.isMemory(name) || Quantities.isExtended(name)))
                .sorted()
                .map(String::intern)
                .toArray(String[]::new);
        zoneIds = zones.stream().mapToInt(Zone::id).toArray();
        spansZones = machine.policy().alignment() != KubeletPolicy.Alignment.SINGLE_NUMA_NODE;
        int whole = zoneIds.length;
        allocatable = new double[(whole + 1) * resources.length];
        free = new double[allocatable.length];
        lumps = new double[allocatable.length];
        pinned = new boolean[resources.length];
        CpuSet freeCpus = node.expected().orElseThrow().freeCpus();
        fullestFirst = IntStream.range(0, whole)
                .boxed()
                .sorted(Comparator.comparingInt(
                        row -> zones.get(row).cpus().intersection(freeCpus).size()))
                .mapToInt(Integer::intValue)
                .toArray();
        List<ListedPod> listed = node.inputs().reading() instanceof Report report ? report.pods() : List.of();
        for (int column = 0; column < resources.length; column++) {
            String resource = resources[column];
            int total = start(whole) + column;
            allocatable[total] = inUnits(resource, totals.getOrDefault(resource, 0L));
            free[total] = Math.max(0, allocatable[total] - inUnits(resource, requested.getOrDefault(resource, 0L)));
            pinned[column] = counts.isByZone(resource);
            for (int row = 0; row < whole; row++) {
                int cell = start(row) + column;
                allocatable[cell] = pinned[column] ? counts.allocatable(resource, zoneIds[row]) : allocatable[total];
                free[cell] = pinned[column]
                        ? Math.min((double) counts.free(resource, zoneIds[row]), free[total])
                        : free[total];
                double rest = allocatable[cell] - free[cell];
                CpuSet cpus = zones.get(row).cpus();
                for (ListedPod pod : listed) {
                    double held = held(pod.listed(), resource, zoneIds[row], cpus);
                    lumps[cell] += held * held;
                    rest -= held;
                }
                // What the report does not give to a pod, such as the pods in flight, counts as one more.
                lumps[cell] += rest * rest;
                lumps[total] += lumps[cell];
            }
        }
    }

    /** The index of the row's first cell. */
    int start(int row) {
        return row * resources.length;
    }

    /** A request in the table's units. */
    static double inUnits(String resource, long request) {
        return resource.equals(Quantities.CPU) ? request / 1000.0 : request;
    }

    private static double held(Allocation pod, String resource, int zone, CpuSet cpusOfZone) {
        if (resource.equals(Quantities.CPU)) {
            return pod.cpus().intersection(cpusOfZone).size();
        }
        double sum = 0;
        for (Allocation.MemoryBlock block : pod.memory()) {
            sum += block.resource().equals(resource) && block.zones().contains(zone)
                    ? (double) block.bytes() / block.zones().size()
                    : 0;
        }
        for (Devices devices : pod.devices()) {
            sum += devices.resource().equals(resource) && devices.zones().contains(zone) ? devices.count() : 0;
        }
        return sum;
    }
}
