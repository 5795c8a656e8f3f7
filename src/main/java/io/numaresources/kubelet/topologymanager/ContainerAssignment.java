package io.numaresources.kubelet.topologymanager;

import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import java.util.ArrayList;
import java.util.List;

/** The CPUs, memory and devices that one container has been given so far. */
public final class ContainerAssignment {
    public final List<MemoryBlock> memory = new ArrayList<>();
    public final List<Devices> devices = new ArrayList<>();
    public CpuSet cpus = CpuSet.EMPTY;

    public Allocation toAllocation() {
        return new Allocation(cpus, memory, devices);
    }
}
