package io.numaresources.scheduling.fastpath;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.MachineTables;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.cpumanager.CpuTopology;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * A node's state as counts by zone. Most pods simply go to the first zone that has room, and {@link #fastPath} tells so
 * many times faster than {@link Admission}, to which it leaves every other case.
 */
public final class ZoneCapacity {
    /** What {@link Admission#admit} would say. */
    public sealed interface FastPathResult {
        /** With every container aligned. There are no zones if the pod would hold nothing. */
        record Admitted(ZoneSet zones) implements FastPathResult {}

        enum Other implements FastPathResult {
            REFUSED,
            UNSURE
        }
    }

    private static final int UNMANAGED = -1;

    /** Shared, so that it stays in the processor's cache from one node to the next. */
    private static final String[] USUAL = {Quantities.CPU, Quantities.MEMORY};

    private final String[] resources;
    private final int[] zoneIds;

    /** By resource, then by zone. */
    private final long[] free;

    private final long[] allocatable;
    private final Alignment alignment;
    private final boolean podScope;
    private final boolean pinsMemory;

    /** What each container's CPUs must be a multiple of. */
    private final int cpuStep;

    private final boolean plain;

    /** A bit for each resource that is not simply so much in each zone. */
    private final long irregular;

    public ZoneCapacity(NodeState state) {
        MachineTables layout = state.layout();
        Machine machine = state.machine();
        KubeletPolicy policy = machine.policy();
        String[] managed = managed(machine);
        resources = Arrays.equals(managed, USUAL) ? USUAL : managed;
        zoneIds = machine.zones().stream().mapToInt(Zone::id).toArray();
        free = new long[resources.length * zoneIds.length];
        allocatable = new long[free.length];
        long notSimple = 0;
        NodeState empty = state.with(List.of());
        for (int resource = 0; resource < resources.length; resource++) {
            ResourcePools now = state.supply(resources[resource]);
            ResourcePools atMost = empty.supply(resources[resource]);
            for (int zone = 0; zone < zoneIds.length; zone++) {
                free[resource * zoneIds.length + zone] = now.in(1L << zoneIds[zone]);
                allocatable[resource * zoneIds.length + zone] = atMost.in(1L << zoneIds[zone]);
            }
            notSimple |= isRegular(layout, resources[resource]) ? 0 : 1L << resource;
        }
        irregular = notSimple;
        alignment = policy.alignment();
        podScope = policy.scope() == Scope.POD;
        pinsMemory = policy.staticMemory();
        cpuStep = layout.options.wholeCores() ? layout.cpus.threadsPerCore : 1;
        CpuTopology cpus = layout.cpus;
        plain = alignment != Alignment.NONE
                && resources.length <= Long.SIZE
                && layout.options.caveats().isEmpty()
                && !layout.options.closestZones()
                && !policy.alignsBySocket()
                && state.hidden().memoryGroups().isEmpty()
                && (cpuStep == 1 || cpus.onUnreservedCores(cpus.allocatable) == cpus.allocatable.size())
                && Arrays.stream(zoneIds)
                        .allMatch(zone -> Long.bitCount(state.memory().span(zone)) <= 1);
    }

    private static String[] managed(Machine machine) {
        var names = new TreeSet<String>();
        if (machine.policy().staticCpus()) {
            names.add(Quantities.CPU);
        }
        if (machine.policy().staticMemory()) {
            names.add(Quantities.MEMORY);
            machine.zones()
                    .forEach(zone -> names.addAll(zone.memoryAllocatable().keySet()));
        }
        machine.devices().stream().map(Devices::resource).forEach(names::add);
        return names.stream().map(String::intern).toArray(String[]::new);
    }

    private static boolean isRegular(MachineTables layout, String resource) {
        if (Quantities.isHugePages(resource)) {
            return layout.machine.zones().stream()
                    .allMatch(zone -> zone.memoryCapacity().containsKey(resource));
        }
        return layout.devices.unlocated(resource) == 0
                && Arrays.stream(layout.devices.of(resource))
                        .allMatch(pool -> Long.bitCount(layout.devices.zones(pool)) == 1);
    }

    public boolean aligns() {
        return alignment != Alignment.NONE;
    }

    /** Whether the kubelet hands the resource out by zone, each unit from one. */
    public boolean isByZone(String resource) {
        int row = rowOf(resource);
        return row != UNMANAGED && (irregular >>> row & 1) == 0;
    }

    /** Of a resource that {@link #isByZone}. */
    public long free(String resource, int zoneId) {
        return free[rowOf(resource) * zoneIds.length + Arrays.binarySearch(zoneIds, zoneId)];
    }

    public long allocatable(String resource, int zoneId) {
        return allocatable[rowOf(resource) * zoneIds.length + Arrays.binarySearch(zoneIds, zoneId)];
    }

    /** The share of the resource in these zones that is held once the pod is there; not a number if they have none. */
    public double use(String resource, long zones, PodRequestVector pod) {
        int row = rowOf(resource);
        double all = 0;
        double left = -pod.amount(resource);
        for (int zone = 0; row != UNMANAGED && zone < zoneIds.length; zone++) {
            if ((zones >>> zoneIds[zone] & 1) != 0) {
                all += allocatable[row * zoneIds.length + zone];
                left += free[row * zoneIds.length + zone];
            }
        }
        return all == 0 ? Double.NaN : Math.clamp(1 - left / all, 0, 1);
    }

    /** The fewest CPUs that are free once the pod has been admitted. */
    public long fewestFreeCpusAfter(PodRequestVector pod) {
        int row = rowOf(Quantities.CPU);
        long left = -pod.amount(pod.sum, Quantities.CPU);
        for (int zone = 0; row != UNMANAGED && zone < zoneIds.length; zone++) {
            left += free[row * zoneIds.length + zone];
        }
        return left;
    }

    public FastPathResult fastPath(PodRequestVector pod) {
        if (!plain || !pod.plain) {
            return FastPathResult.Other.UNSURE;
        }
        var rows = new int[pod.resources.length];
        for (int i = 0; i < rows.length; i++) {
            rows[i] = rowOf(pod.resources[i]);
            boolean unusual = rows[i] == UNMANAGED
                    ? pinsMemory && Quantities.isHugePages(pod.resources[i])
                    : (irregular >>> rows[i] & 1) != 0;
            if (unusual) {
                return FastPathResult.Other.UNSURE;
            }
        }
        for (int i = 0; cpuStep > 1 && i < pod.byContainer.length; i++) {
            if (pod.amount(pod.byContainer[i], Quantities.CPU) % cpuStep != 0) {
                return FastPathResult.Other.REFUSED;
            }
        }
        return podScope && pod.byContainer.length > 1 ? asOne(pod, rows) : oneByOne(pod, rows);
    }

    private FastPathResult asOne(PodRequestVector pod, int[] rows) {
        if (!asks(pod.whole, rows)) {
            return new FastPathResult.Admitted(ZoneSet.NONE);
        }
        int zone = firstFit(free, rows, pod.whole);
        // Where the whole does not fit, the memory manager may still place the containers apart.
        return zone >= 0 && fits(free, rows, pod.sum, zone)
                ? new FastPathResult.Admitted(new ZoneSet(1L << zoneIds[zone]))
                : FastPathResult.Other.UNSURE;
    }

    private FastPathResult oneByOne(PodRequestVector pod, int[] rows) {
        long[] left = free.clone();
        long zones = 0;
        for (long[] amounts : pod.byContainer) {
            if (!asks(amounts, rows)) {
                continue;
            }
            int zone = firstFit(left, rows, amounts);
            if (zone < 0) {
                boolean certain = alignment == Alignment.SINGLE_NUMA_NODE && !(pod.hasInit && zones != 0);
                return certain ? FastPathResult.Other.REFUSED : FastPathResult.Other.UNSURE;
            }
            zones |= 1L << zoneIds[zone];
            // What an init container leaves draws later ones to its zone, which matters only if they would go
            // elsewhere.
            if (pod.hasInit && Long.bitCount(zones) > 1) {
                return FastPathResult.Other.UNSURE;
            }
            for (int i = 0; i < rows.length; i++) {
                if (rows[i] != UNMANAGED) {
                    left[rows[i] * zoneIds.length + zone] -= amounts[i];
                }
            }
        }
        return new FastPathResult.Admitted(new ZoneSet(zones));
    }

    private static boolean asks(long[] amounts, int[] rows) {
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] != UNMANAGED && amounts[i] > 0) {
                return true;
            }
        }
        return false;
    }

    private int firstFit(long[] table, int[] rows, long[] amounts) {
        for (int zone = 0; zone < zoneIds.length; zone++) {
            if (fits(table, rows, amounts, zone)) {
                return zone;
            }
        }
        return -1;
    }

    private boolean fits(long[] table, int[] rows, long[] amounts, int zone) {
        for (int i = 0; i < rows.length; i++) {
            if (rows[i] != UNMANAGED && table[rows[i] * zoneIds.length + zone] < amounts[i]) {
                return false;
            }
        }
        return true;
    }

    private int rowOf(String resource) {
        for (int row = 0; row < resources.length; row++) {
            if (resources[row].equals(resource)) {
                return row;
            }
        }
        return UNMANAGED;
    }

    /**
     * For each zone, what it lacks of what the pod must have in one zone. It is a lower bound, and empty where the kubelet may
     * use several zones.
     */
    public Map<Integer, Map<String, Long>> lacking(PodRequestVector pod) {
        if (alignment != Alignment.SINGLE_NUMA_NODE || !pod.plain) {
            return Map.of();
        }
        var lacking = new HashMap<Integer, Map<String, Long>>();
        for (int zone = 0; zone < zoneIds.length; zone++) {
            var amounts = new HashMap<String, Long>();
            for (String resource : pod.resources) {
                int row = rowOf(resource);
                if (row != UNMANAGED && (irregular >>> row & 1) == 0) {
                    amounts.put(
                            resource, Math.max(0, neededInOneZone(pod, resource) - free[row * zoneIds.length + zone]));
                }
            }
            lacking.put(zoneIds[zone], amounts);
        }
        return lacking;
    }

    private long neededInOneZone(PodRequestVector pod, String resource) {
        if (pod.byContainer.length == 1) {
            return pod.amount(resource);
        }
        if (!resource.equals(Quantities.CPU)) {
            return 0;
        }
        return podScope ? pod.amount(resource) : pod.demand().mostCpusOfAContainer();
    }
}
