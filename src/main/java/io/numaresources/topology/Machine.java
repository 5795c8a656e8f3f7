package io.numaresources.topology;

import java.util.List;

/**
 * What a node's kubelet has to hand out, and by which rules.
 *
 * @param zones in the order of their ids
 * @param allocatableCpus those that can be held exclusively: all but the reserved ones, or none without the static
 *     CPU manager
 * @param devices the healthy ones, held or not
 */
public record Machine(KubeletPolicy policy, List<Zone> zones, CpuSet allocatableCpus, List<Devices> devices) {
    public Machine {
        zones = List.copyOf(zones);
        devices = List.copyOf(devices);
    }
}
