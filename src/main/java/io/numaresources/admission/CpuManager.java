package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Holding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The CPU manager, for the length of one pod's admission. */
final class CpuManager implements ResourceManager {
    private final CpuLayout layout;
    private final boolean active;
    private final boolean wholeCores;
    private final boolean bySocket;
    private final ZoneSearch search;

    /** Given if it is not known which CPUs are free, and so whether those of an init container are picked again. */
    private final @Nullable Choices unknownIds;

    private CpuSet free;
    private @Nullable Boolean avoidsReuse;
    /** Given to init containers, and not yet to a container that keeps running. */
    private CpuSet reusable = CpuSet.EMPTY;

    CpuManager(NodeState node, ZoneSearch search, Choices choices) {
        this.bySocket = node.machine().policy().alignsBySocket();
        this.unknownIds = node.cpuIdsKnown() ? null : choices;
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
        int width = Hints.leastWidth(layout.zones, List.of(need), search);
        Hints hints = Hints.over(layout.zones, need, anchors, width);
        offers.add(bySocket ? hints.alsoPreferring(zones -> layout.isSocketAligned(zones, width)) : hints);
    }

    @Override
    public void release(Holding holding) {
        free = free.plus(holding.cpus().intersection(layout.allocatable));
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
        CpuSet aligned = bySocket
                ? layout.onSocketsOf(candidates, affinity.zones())
                : layout.within(candidates, affinity.zones());
        CpuSet cpus = avoidsReuse() ? topUp(CpuSet.EMPTY, aligned.minus(reusable), count) : CpuSet.EMPTY;
        cpus = topUp(topUp(cpus, aligned, count), candidates, count);
        free = free.minus(cpus);
        reusable = container.runsToCompletion() ? reusable.plus(cpus) : reusable.minus(cpus);
        grant.cpus = cpus;
        return null;
    }

    /** Where every core is taken whole, later containers get the same ones again, whichever they are. */
    private boolean avoidsReuse() {
        if (unknownIds == null || reusable.isEmpty() || wholeCores) {
            return false;
        }
        if (avoidsReuse == null) {
            avoidsReuse = unknownIds.among(2) == 1;
        }
        return avoidsReuse;
    }

    private CpuSet topUp(CpuSet picked, CpuSet from, int count) {
        CpuSet candidates = from.minus(picked);
        return picked.plus(CpuPicker.pick(layout, candidates, Math.min(count - picked.size(), candidates.size())));
    }
}
