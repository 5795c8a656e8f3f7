package io.numaresources.placement;

import io.numaresources.admission.ContainerDemand;
import io.numaresources.admission.PodDemand;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Zone;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Bounds what a pod's init containers hold, when no exporter saw it admitted. The amount is what later containers did
 * not reuse, and it is charged to every zone that it may be in.
 */
final class InitEstimate {
    private final Machine machine;
    private CpuSet taken;
    private boolean overstates;

    /** Starts from the CPUs that are known to be held. */
    InitEstimate(Machine machine, CpuSet taken) {
        this.machine = machine;
        this.taken = taken;
    }

    boolean overstates() {
        return overstates;
    }

    ListedPod complete(ListedPod entry, PodDemand demand) {
        if (demand.containers().stream().noneMatch(InitEstimate::isInit)) {
            return entry;
        }
        Holding listed = entry.listed();
        return entry.with(new ListedPod.Unlisted(
                new Holding(cpus(listed, demand), List.of(), devices(listed, demand)), memory(listed, demand)));
    }

    /**
     * A restarted kubelet admits a running pod again and pins its init containers' memory anew. It would free that when
     * the next container starts, but none does.
     */
    ListedPod afterKubeletRestart(ListedPod entry, PodDemand demand) {
        ListedPod.Unlisted known = entry.unlisted();
        if (known == null || !entry.readmitted() || !machine.policy().staticMemory()) {
            return entry;
        }
        List<ContainerDemand> inits =
                demand.containers().stream().filter(InitEstimate::isInit).toList();
        var largest = new TreeMap<String, Long>();
        inits.forEach(
                init -> init.pinnedMemory().forEach((resource, bytes) -> largest.merge(resource, bytes, Math::max)));
        // The CPUs that they still hold are what ties the new memory to a zone.
        boolean tied = machine.policy().alignment() == Alignment.SINGLE_NUMA_NODE
                && machine.policy().staticCpus()
                && inits.stream().allMatch(init -> init.exclusiveCpus() > 0);
        ZoneSet zones = tied ? zonesOf(entry.running().cpus()) : zonesOf(machine.zones().stream());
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
                new Holding(known.forLife().cpus(), blocks, known.forLife().devices()), List.of()));
    }

    private CpuSet cpus(Holding listed, PodDemand demand) {
        boolean holdsAny = demand.containers().stream().anyMatch(one -> isInit(one) && one.exclusiveCpus() > 0);
        if (!machine.policy().staticCpus() || !holdsAny) {
            return CpuSet.EMPTY;
        }
        // The kubelet does not prefer an init container's CPUs, so part of a core may be passed over.
        int threads = machine.zones().stream()
                .flatMap(zone -> zone.cores().stream())
                .mapToInt(core -> core.threads().size())
                .max()
                .orElse(1);
        int passedOver = demand.containers().stream()
                .filter(InitEstimate::isInit)
                .mapToInt(init -> init.exclusiveCpus() % threads)
                .sum();
        long count = unreused(demand, ContainerDemand::exclusiveCpus) + passedOver;
        ZoneSet zones = possibleZones(listed, zonesOf(listed.cpus()));
        overstates |= passedOver > 0 || (count > 0 && zones.size() > 1);
        CpuSet free = machine.allocatableCpus().minus(taken);
        CpuSet charged = CpuSet.of(machine.zones().stream()
                .filter(zone -> zones.contains(zone.id()))
                .flatMapToInt(zone -> zone.cores().stream()
                        .flatMapToInt(core -> core.threads().stream())
                        .filter(free::contains)
                        .limit(count))
                .toArray());
        taken = taken.plus(charged);
        return charged;
    }

    private List<Devices> devices(Holding listed, PodDemand demand) {
        var charged = new ArrayList<Devices>();
        for (Devices kind : machine.devices()) {
            long count = unreused(demand, one -> one.extended().getOrDefault(kind.resource(), 0L));
            ZoneSet zones = possibleZones(
                    listed,
                    union(listed.devices().stream()
                            .filter(held -> held.resource().equals(kind.resource()))
                            .map(Devices::zones)));
            if (count > 0 && (kind.zones().isEmpty() || (kind.zones().bits() & zones.bits()) != 0)) {
                charged.add(new Devices(kind.resource(), kind.zones(), (int) Math.min(count, kind.count())));
                overstates |= zones.size() > 1;
            }
        }
        return charged;
    }

    private List<MemoryBlock> memory(Holding listed, PodDemand demand) {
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
    private ZoneSet possibleZones(Holding listed, ZoneSet ofSameResource) {
        Alignment alignment = machine.policy().alignment();
        ZoneSet known = ZoneSet.NONE;
        if (alignment == Alignment.SINGLE_NUMA_NODE || alignment == Alignment.RESTRICTED) {
            known = ofSameResource;
        }
        if (alignment == Alignment.SINGLE_NUMA_NODE && machine.policy().scope() == Scope.POD) {
            known = known.plus(zonesOf(listed.cpus()))
                    .plus(union(listed.memory().stream().map(MemoryBlock::zones)));
        }
        return known.isEmpty() ? zonesOf(machine.zones().stream()) : known;
    }

    private ZoneSet zonesOf(CpuSet cpus) {
        return zonesOf(machine.zones().stream().filter(zone -> zone.cpus().intersects(cpus)));
    }

    private static ZoneSet zonesOf(Stream<Zone> zones) {
        return ZoneSet.of(zones.mapToInt(Zone::id).toArray());
    }

    private static ZoneSet union(Stream<ZoneSet> zones) {
        return zones.reduce(ZoneSet.NONE, ZoneSet::plus);
    }

    private static long unreused(PodDemand demand, ToLongFunction<ContainerDemand> amount) {
        long reusable = 0;
        for (ContainerDemand container : demand.containers()) {
            long wanted = amount.applyAsLong(container);
            reusable = isInit(container) ? Math.max(reusable, wanted) : Math.max(0, reusable - wanted);
        }
        return reusable;
    }

    private static boolean isInit(ContainerDemand container) {
        return container.kind() == ContainerDemand.Kind.INIT;
    }
}
