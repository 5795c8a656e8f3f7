package io.numaresources.replay;

import io.numaresources.admission.ContainerDemand.Kind;
import io.numaresources.replay.Sequence.Create;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import java.util.ArrayList;
import java.util.List;

/** What the recording says that a running pod holds. */
final class RecordedHolding {
    private RecordedHolding() {}

    static Holding of(Create step) {
        List<Holding> containers = step.onceRunning() == null ? step.assigned() : step.onceRunning();
        if (containers == null) {
            return Holding.NOTHING;
        }
        CpuSet cpus = CpuSet.EMPTY;
        var memory = new ArrayList<MemoryBlock>();
        var inUse = new ArrayList<Devices>();
        var reusable = new ArrayList<Devices>();
        for (int i = 0; i < containers.size(); i++) {
            Holding container = containers.get(i);
            cpus = cpus.plus(container.cpus());
            memory.addAll(container.memory());
            // Recorded devices come one to an entry, and a container takes those of init containers first.
            container.devices().forEach(reusable::remove);
            (step.pod().containers().get(i).kind() == Kind.INIT ? reusable : inUse).addAll(container.devices());
        }
        inUse.addAll(reusable);
        return new Holding(cpus, memory, inUse);
    }
}
