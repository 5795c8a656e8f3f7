package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CPU manager, for the length of one pod's admission. */
final class CpuManager implements ResourceManager {
    private final CpuLayout layout;
    private final boolean active;
    private final boolean wholeCores;
    private final ZoneSearch search;
    private CpuSet free;
    /** Given to init containers, and not yet to a container that keeps running. */
    private CpuSet reusable = CpuSet.EMPTY;

    CpuManager(NodeState node, ZoneSearch search) {
        this.layout = node.layout().cpus;
        this.active = node.machine().policy().staticCpus();
        this.wholeCores = node.layout().options.wholeCores();
        this.search = search;
        this.free = node.freeCpus();
    }

    @Override
    public void offer(ContainerDemand demand, List<Hints> offers) {
        if (!active || demand.exclusiveCpus() == 0) {
            return;
        }
        var anchors = new ArrayList<Long>();
        if (!reusable.isEmpty()) {
            for (long rest = Supply.byZone(layout.countByZone(reusable)).zones(); rest != 0; rest &= rest - 1) {
                anchors.add(Long.lowestOneBit(rest));
            }
        }
        var available = Supply.byZone(layout.countByZone(free.plus(reusable)));
        var need = new Need(Quantities.CPU, demand.exclusiveCpus(), available, layout.capacity);
        offers.add(Hints.over(layout.zones, need, anchors, Hints.leastWidth(layout.zones, List.of(need), search)));
    }

    @Override
    public @Nullable Refused allocate(ContainerDemand container, Affinity affinity, Grant grant) {
        int count = active ? container.exclusiveCpus() : 0;
        if (count == 0) {
            return null;
        }
        if (wholeCores && count % layout.threadsPerCore != 0) {
            return Refusals.partOfACore(count, layout.threadsPerCore);
        }
        // This check forgets the CPUs that could be reused.
        if (wholeCores && count > layout.onUnreservedCores(free)) {
            return Refusals.tooFewCores(count, layout.onUnreservedCores(free), !reusable.isEmpty());
        }
        CpuSet candidates = free.plus(reusable);
        if (count > candidates.size()) {
            return Refusals.tooFewOnTheNode(Quantities.CPU, count, candidates.size());
        }
        CpuSet aligned = layout.within(candidates, affinity.zones());
        CpuSet cpus = CpuPicker.pick(layout, aligned, Math.min(count, aligned.size()));
        cpus = cpus.plus(CpuPicker.pick(layout, candidates.minus(cpus), count - cpus.size()));
        free = free.minus(cpus);
        reusable = container.runsToCompletion() ? reusable.plus(cpus) : reusable.minus(cpus);
        grant.cpus = cpus;
        return null;
    }
}
