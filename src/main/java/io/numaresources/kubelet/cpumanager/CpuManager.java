package io.numaresources.kubelet.cpumanager;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.AdmissionErrors;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.NondeterministicChoices;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.topologymanager.ContainerAssignment;
import io.numaresources.kubelet.topologymanager.HintProvider;
import io.numaresources.kubelet.topologymanager.MergedHint;
import io.numaresources.kubelet.topologymanager.ResourceNeed;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The model of the CPU manager, for the length of one pod's admission.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/policy_static.go">policy_static.go</a>
 */
public final class CpuManager implements HintProvider {
    private final CpuTopology layout;
    private final boolean active;
    private final boolean wholeCores;
    private final boolean bySocket;
    private final ZoneSearch search;

    /** Given if it is not known which CPUs are free, and so whether those of an init container are picked again. */
    private final @Nullable NondeterministicChoices unknownIds;

    private CpuSet free;
    private @Nullable Boolean avoidsReuse;
    /** Given to init containers, and not yet to a container that keeps running. */
    private CpuSet reusable = CpuSet.EMPTY;

    public CpuManager(NodeState node, ZoneSearch search, NondeterministicChoices choices) {
        this.bySocket = node.machine().policy().alignsBySocket();
        this.unknownIds = node.cpuIdsKnown() ? null : choices;
        this.layout = node.layout().cpus;
        this.active = node.machine().policy().staticCpus();
        this.wholeCores = node.layout().options.wholeCores();
        this.search = search;
        this.free = node.freeCpus();
    }

    @Override
    public void offer(ContainerDemand demand, List<TopologyHints> offers) {
        if (!active || demand.exclusiveCpus() == 0) {
            return;
        }
        var anchors = new ArrayList<Long>();
        if (!reusable.isEmpty()) {
            for (long rest = ResourcePools.byZone(layout.countByZone(reusable)).zones(); rest != 0; rest &= rest - 1) {
                anchors.add(Long.lowestOneBit(rest));
            }
        }
        var available = ResourcePools.byZone(layout.countByZone(free.plus(reusable)));
        var need = new ResourceNeed(Quantities.CPU, demand.exclusiveCpus(), available, layout.capacity);
        int width = TopologyHints.leastWidth(layout.zones, List.of(need), search);
        TopologyHints hints = TopologyHints.over(layout.zones, need, anchors, width);
        offers.add(bySocket ? hints.alsoPreferring(zones -> layout.isSocketAligned(zones, width)) : hints);
    }

    @Override
    public void release(Allocation allocation) {
        free = free.plus(allocation.cpus().intersection(layout.allocatable));
    }

    @Override
    public @Nullable Rejected allocate(ContainerDemand container, MergedHint affinity, ContainerAssignment grant) {
        int count = active ? container.exclusiveCpus() : 0;
        if (count == 0) {
            return null;
        }
        if (wholeCores && count % layout.threadsPerCore != 0) {
            return AdmissionErrors.partOfACore(count, layout.threadsPerCore);
        }
        // This check forgets the CPUs that could be reused.
        if (wholeCores && count > layout.onUnreservedCores(free)) {
            return AdmissionErrors.tooFewCores(count, layout.onUnreservedCores(free), !reusable.isEmpty());
        }
        CpuSet candidates = free.plus(reusable);
        if (count > candidates.size()) {
            return AdmissionErrors.tooFewOnTheNode(Quantities.CPU, count, candidates.size());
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
        return picked.plus(CpuAccumulator.pick(layout, candidates, Math.min(count - picked.size(), candidates.size())));
    }
}
