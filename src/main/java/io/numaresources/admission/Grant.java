package io.numaresources.admission;

import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import java.util.ArrayList;
import java.util.List;

/** What one container has been given so far. */
final class Grant {
    final List<MemoryBlock> memory = new ArrayList<>();
    final List<Devices> devices = new ArrayList<>();
    CpuSet cpus = CpuSet.EMPTY;

    Holding toHolding() {
        return new Holding(cpus, memory, devices);
    }
}
