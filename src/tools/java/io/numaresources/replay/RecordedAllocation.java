package io.numaresources.replay;

import io.numaresources.kubelet.pod.ContainerDemand.Kind;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.replay.Sequence.Create;
import java.util.ArrayList;
import java.util.List;

/** What the recording says that a running pod holds. */
final class RecordedAllocation {
    private RecordedAllocation() {}

    static Allocation of(Create step) {
        List<Allocation> containers = step.onceRunning() == null ? step.assigned() : step.onceRunning();
        if (containers == null) {
            return Allocation.NOTHING;
        }
        CpuSet cpus = CpuSet.EMPTY;
        var memory = new ArrayList<MemoryBlock>();
        var inUse = new ArrayList<Devices>();
        var reusable = new ArrayList<Devices>();
        for (int i = 0; i < containers.size(); i++) {
            Allocation container = containers.get(i);
            cpus = cpus.plus(container.cpus());
            memory.addAll(container.memory());
            // Recorded devices come one to an entry, and a container takes those of init containers first.
            container.devices().forEach(reusable::remove);
            (step.pod().containers().get(i).kind() == Kind.INIT ? reusable : inUse).addAll(container.devices());
        }
        inUse.addAll(reusable);
        return new Allocation(cpus, memory, inUse);
    }
}
