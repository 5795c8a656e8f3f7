package io.numaresources.model.machine;

import java.util.List;
import java.util.stream.Stream;

/**
 * A node's hardware as its kubelet can hand it out, with the kubelet's policies.
 *
 * @param zones in the order of their ids
 * @param allocatableCpus those that can be held exclusively: all but the reserved ones, or none without the static
 *     CPU manager
 * @param devices the healthy ones, held or not
 * @param kubeletVersion from the Node's status, and so no part of a report; empty if unknown
 */
public record Machine(
        KubeletPolicy policy, List<Zone> zones, CpuSet allocatableCpus, List<Devices> devices, String kubeletVersion) {
    public Machine {
        zones = List.copyOf(zones);
        devices = List.copyOf(devices);
    }

    public Machine(KubeletPolicy policy, List<Zone> zones, CpuSet allocatableCpus, List<Devices> devices) {
        this(policy, zones, allocatableCpus, devices, "");
    }

    public Machine withKubelet(String version) {
        return new Machine(policy, zones, allocatableCpus, devices, version);
    }

    public ZoneSet zoneIds() {
        return ZoneSet.of(zones.stream().mapToInt(Zone::id).toArray());
    }

    /** The zones that have any of these CPUs. */
    public ZoneSet zonesOf(CpuSet cpus) {
        return ZoneSet.of(zones.stream()
                .filter(zone -> zone.cpus().intersects(cpus))
                .mapToInt(Zone::id)
                .toArray());
    }

    /** The zones that have any part of the allocation. */
    public ZoneSet zonesOf(Allocation allocation) {
        return Stream.concat(
                        allocation.memory().stream().map(Allocation.MemoryBlock::zones),
                        allocation.devices().stream().map(Devices::zones))
                .reduce(zonesOf(allocation.cpus()), ZoneSet::plus);
    }
}
