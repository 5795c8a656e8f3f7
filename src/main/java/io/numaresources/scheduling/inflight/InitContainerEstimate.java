package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodDemand.Pinning;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ListedPod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * An upper bound on what a pod's init containers hold, when no exporter saw it admitted. The amount is what later
 * containers did not reuse, and it is charged to every zone that it may be in.
 */
public final class InitContainerEstimate {
    private final Machine machine;
    private final Map<Integer, Integer> measured;
    private CpuSet taken;
    private boolean overstates;
    private boolean guessedCpuIds;

    /** By zone, the most that the init containers of the pods so far could hold, where the measurement is to tell. */
    private final Map<Integer, Long> unmeasuredCpus = new HashMap<>();

    /**
     * Starts from the CPUs that are known to be held.
     *
     * @param measured by zone, the most CPUs that all these init containers hold; empty if nothing tells
     */
    InitContainerEstimate(Machine machine, CpuSet taken, Map<Integer, Integer> measured) {
        this.machine = machine;
        this.taken = taken;
        this.measured = measured;
    }

    boolean overstates() {
        return overstates;
    }

    CpuSet taken() {
        return taken;
    }

    /** Whether some CPUs were charged by their number, with ids that are made up. */
    boolean guessedCpuIds() {
        return guessedCpuIds;
    }

    /** The demand must be the one {@link PodDemand#on} this machine. */
    ListedPod complete(ListedPod entry, PodDemand demand) {
        if (!demand.hidesResources()) {
            return entry;
        }
        Allocation listed = entry.listed();
        return entry.with(new ListedPod.Unlisted(
                new Allocation(cpus(entry, demand), List.of(), devices(listed, demand)),
                demand.pinning() == Pinning.AS_A_POD ? List.of() : memory(listed, demand)));
    }

    /** Call once, last. The measurement is for all pods together, so these CPUs leave only with the next report. */
    Allocation measuredCpus() {
        CpuSet cpus = charge(zone -> Math.min(unmeasuredCpus.getOrDefault(zone, 0L), measured.getOrDefault(zone, 0)));
        overstates |= !cpus.isEmpty();
        return new Allocation(cpus, List.of(), List.of());
    }

    /**
     * A restarted kubelet admits a running pod again and pins its init containers' memory anew. It would free that when
     * the next container starts, but none does.
     */
    ListedPod afterKubeletRestart(ListedPod entry, PodDemand demand) {
        ListedPod.Unlisted known = entry.unlisted();
        if (known == null
                || !entry.readmitted()
                || !machine.policy().staticMemory()
                || demand.pinning() == Pinning.AS_A_POD) {
            return entry;
        }
        List<ContainerDemand> inits = demand.containers().stream()
                .filter(ContainerDemand::runsToCompletion)
                .toList();
        var largest = new TreeMap<String, Long>();
        inits.forEach(
                init -> init.pinnedMemory().forEach((resource, bytes) -> largest.merge(resource, bytes, Math::max)));
        // The CPUs that they still hold are what ties the new memory to a zone.
        boolean tied = machine.policy().alignment() == Alignment.SINGLE_NUMA_NODE
                && machine.policy().staticCpus()
                && inits.stream().allMatch(init -> init.exclusiveCpus() > 0);
        ZoneSet zones = tied ? machine.zonesOf(entry.running().cpus()) : machine.zoneIds();
        List<ZoneSet> places = entry.listed().memory().stream()
                .map(MemoryBlock::zones)
                .filter(group -> group.size() > 1)
                .findAny()
                .map(List::of)
                .orElseGet(
                        () -> zones.stream().mapToObj(zone -> ZoneSet.of(zone)).toList());
        overstates |= places.size() > 1;
        var blocks = new ArrayList<MemoryBlock>();
        largest.forEach(
                (resource, bytes) -> places.forEach(place -> blocks.add(new MemoryBlock(resource, bytes, place))));
        return entry.with(new ListedPod.Unlisted(
                new Allocation(known.forLife().cpus(), blocks, known.forLife().devices()), List.of()));
    }

    private CpuSet cpus(ListedPod entry, PodDemand demand) {
        if (!machine.policy().staticCpus()) {
            return CpuSet.EMPTY;
        }
        Allocation listed = entry.listed();
        long most = demand.containers().stream()
                .filter(ContainerDemand::runsToCompletion)
                .mapToLong(ContainerDemand::exclusiveCpus)
                .sum();
        long least = unreused(demand, ContainerDemand::exclusiveCpus);
        ZoneSet zones = possibleZones(listed, machine.zonesOf(listed.cpus()), demand);
        if (demand.pinning() == Pinning.AS_A_POD) {
            least = listed.cpus().isEmpty()
                    ? 0
                    : Math.max(0, demand.whole().exclusiveCpus() - listed.cpus().size());
            most = least;
        } else if (!measured.isEmpty()) {
            // The kubelet does not reset the count of a zone that has become empty.
            for (int zone : zones.stream().toArray()) {
                unmeasuredCpus.merge(zone, most, Long::sum);
            }
            return CpuSet.EMPTY;
        }
        long count = entry.contested() ? most : Math.min(most, least + partsOfCores(machine, demand));

        overstates |= count > least || (count > 0 && zones.size() > 1);
        return charge(zone -> zones.contains(zone) ? count : 0);
    }

    /** Whether the pod surely holds no CPUs but the listed ones, if nothing was freed while it was admitted. */
    public static boolean reusesAllCpus(Machine machine, PodDemand demand) {
        return unreused(demand, ContainerDemand::exclusiveCpus) + partsOfCores(machine, demand) == 0;
    }

    /** The kubelet does not prefer an init container's CPUs, so each part of a core may come from another core. */
    private static long partsOfCores(Machine machine, PodDemand demand) {
        int threads = machine.zones().stream()
                .flatMap(zone -> zone.cores().stream())
                .mapToInt(core -> core.threads().size())
                .max()
                .orElse(1);
        return demand.containers().stream()
                .mapToLong(container -> container.exclusiveCpus() % threads)
                .sum();
    }

    private CpuSet charge(IntToLongFunction countByZone) {
        CpuSet free = machine.allocatableCpus().minus(taken);
        CpuSet charged = CpuSet.of(machine.zones().stream()
                .flatMapToInt(zone -> zone.cores().stream()
                        .flatMapToInt(core -> core.threads().stream())
                        .filter(free::contains)
                        .limit(countByZone.applyAsLong(zone.id())))
                .toArray());
        taken = taken.plus(charged);
        guessedCpuIds |= !charged.isEmpty();
        return charged;
    }

    private List<Devices> devices(Allocation listed, PodDemand demand) {
        var charged = new ArrayList<Devices>();
        for (Devices kind : machine.devices()) {
            long shown = listed.devices().stream()
                    .filter(held -> held.resource().equals(kind.resource()))
                    .mapToLong(Devices::count)
                    .sum();
            // A pod that is pinned as a whole gets its devices only as its containers start.
            long count = demand.pinning() == Pinning.AS_A_POD
                    ? demand.whole().extended().getOrDefault(kind.resource(), 0L) - shown
                    : unreused(demand, one -> one.extended().getOrDefault(kind.resource(), 0L));
            ZoneSet zones = possibleZones(
                    listed,
                    union(listed.devices().stream()
                            .filter(held -> held.resource().equals(kind.resource()))
                            .map(Devices::zones)),
                    demand);
            if (count > 0 && (kind.zones().isEmpty() || kind.zones().intersects(zones))) {
                charged.add(new Devices(kind.resource(), kind.zones(), (int) Math.min(count, kind.count())));
                overstates |= zones.size() > 1;
            }
        }
        return charged;
    }

    private List<MemoryBlock> memory(Allocation listed, PodDemand demand) {
        var charged = new ArrayList<MemoryBlock>();
        if (machine.policy().staticMemory()) {
            var resources = new TreeSet<String>();
            demand.containers()
                    .forEach(one -> resources.addAll(one.pinnedMemory().keySet()));
            List<ZoneSet> places = listed.memory().isEmpty()
                    ? machine.zones().stream()
                            .map(zone -> ZoneSet.of(zone.id()))
                            .toList()
                    : listed.memory().stream()
                            .map(MemoryBlock::zones)
                            .distinct()
                            .toList();
            for (String resource : resources) {
                long bytes = unreused(demand, one -> one.pinnedMemory().getOrDefault(resource, 0L));
                if (bytes > 0) {
                    places.forEach(zones -> charged.add(new MemoryBlock(resource, bytes, zones)));
                }
            }
        }
        return charged;
    }

    /** A container that can reuse a resource is aligned with it, and at pod scope so is the whole pod. */
    private ZoneSet possibleZones(Allocation listed, ZoneSet ofSameResource, PodDemand demand) {
        KubeletPolicy policy = machine.policy();
        ZoneSet known = ZoneSet.NONE;
        if (policy.alignment() == Alignment.SINGLE_NUMA_NODE
                || (policy.alignment() == Alignment.RESTRICTED && !policy.alignsBySocket())) {
            ZoneSet cpuZones = machine.zonesOf(listed.cpus());
            if (policy.scope() == Scope.CONTAINER) {
                known = ofSameResource;
            } else if (policy.alignment() == Alignment.SINGLE_NUMA_NODE
                    || !listed.memory().isEmpty()
                    || fitsOneZone(demand)) {
                known = ofSameResource
                        .plus(cpuZones)
                        .plus(union(listed.memory().stream().map(MemoryBlock::zones)));
            }
        }
        return known.isEmpty() ? machine.zoneIds() : known;
    }

    private boolean fitsOneZone(PodDemand demand) {
        int cpus = machine.policy().staticCpus() ? demand.whole().exclusiveCpus() : 0;
        return cpus > 0 && machine.zones().stream().anyMatch(zone -> zone.cpus().size() >= cpus);
    }

    private static ZoneSet union(Stream<ZoneSet> zones) {
        return zones.reduce(ZoneSet.NONE, ZoneSet::plus);
    }

    private static long unreused(PodDemand demand, ToLongFunction<ContainerDemand> amount) {
        long reusable = 0;
        for (ContainerDemand container : demand.containers()) {
            long wanted = amount.applyAsLong(container);
            reusable = container.runsToCompletion() ? Math.max(reusable, wanted) : Math.max(0, reusable - wanted);
        }
        return reusable;
    }
}
