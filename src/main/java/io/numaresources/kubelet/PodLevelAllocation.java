package io.numaresources.kubelet;

import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.cpumanager.CpuAccumulator;
import io.numaresources.kubelet.cpumanager.CpuTopology;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.ContainerDemand.Kind;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.topologymanager.ContainerAssignment;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The division of what the managers pinned for a whole pod among its containers. Those with no share of their own get
 * the rest.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/policy_static.go">policy_static.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/memorymanager/policy_static.go">policy_static.go</a>
 */
final class PodLevelAllocation {
    private PodLevelAllocation() {}

    static boolean leavesNoCpusToShare(PodDemand pod) {
        return pod.whole().exclusiveCpus() > 0
                && leavesNothing(
                        pod,
                        pod.whole().exclusiveCpus(),
                        ContainerDemand::exclusiveCpus,
                        one -> one.exclusiveCpus() == 0);
    }

    /** Why the memory manager cannot divide the budget, if it cannot. One that is no whole number is not pinned. */
    static @Nullable Rejected memoryFault(PodDemand pod, String kubeletReason) {
        if (pod.whole().fractionalBytes()) {
            return null;
        }
        if (pod.containers().stream().anyMatch(ContainerDemand::fractionalBytes)) {
            return new Rejected(
                    RejectionCause.FRACTIONAL_BYTES,
                    AdmissionErrors.fractionalBytes().message(),
                    1,
                    kubeletReason);
        }
        return pod.whole().pinnedMemory().entrySet().stream()
                .filter(budget -> budget.getValue() > 0
                        && leavesNothing(
                                pod,
                                budget.getValue(),
                                one -> one.pinnedMemory().getOrDefault(budget.getKey(), 0L),
                                one -> one.pinnedMemory().isEmpty()))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .map(resource -> AdmissionErrors.nothingLeftToShare(resource, kubeletReason))
                .orElse(null);
    }

    private static boolean leavesNothing(
            PodDemand pod, long budget, ToLongFunction<ContainerDemand> own, Predicate<ContainerDemand> shares) {
        long taken = 0;
        boolean anyShares = false;
        for (ContainerDemand container : pod.containers()) {
            if (!container.runsToCompletion()) {
                anyShares |= shares.test(container);
                taken += own.applyAsLong(container);
            } else if (shares.test(container) && taken >= budget) {
                return true;
            }
        }
        return anyShares && taken >= budget;
    }

    /** Fills in one grant for each container. */
    static void divide(
            CpuTopology layout, PodDemand pod, ContainerAssignment budget, List<ContainerAssignment> grants) {
        CpuSet cpus = budget.cpus;
        var bytes = new HashMap<String, Long>();
        budget.memory.forEach(block -> bytes.put(block.resource(), block.bytes()));
        for (int i = 0; i < grants.size(); i++) {
            ContainerDemand container = pod.containers().get(i);
            ContainerAssignment grant = grants.get(i);
            grant.cpus = CpuAccumulator.pick(layout, cpus, Math.min(container.exclusiveCpus(), cpus.size()));
            give(container.pinnedMemory(), budget, grant);
            if (container.kind() == Kind.INIT) {
                share(container, cpus, bytes, budget, grant);
            } else {
                cpus = cpus.minus(grant.cpus);
                container
                        .pinnedMemory()
                        .forEach((resource, own) -> bytes.computeIfPresent(resource, (_, left) -> left - own));
            }
        }
        for (int i = 0; i < grants.size(); i++) {
            if (!pod.containers().get(i).runsToCompletion()) {
                share(pod.containers().get(i), cpus, bytes, budget, grants.get(i));
            }
        }
    }

    private static void share(
            ContainerDemand container,
            CpuSet cpus,
            Map<String, Long> bytes,
            ContainerAssignment budget,
            ContainerAssignment grant) {
        if (container.exclusiveCpus() == 0) {
            grant.cpus = cpus;
        }
        if (container.pinnedMemory().isEmpty()) {
            give(bytes, budget, grant);
        }
    }

    private static void give(Map<String, Long> bytes, ContainerAssignment budget, ContainerAssignment grant) {
        for (MemoryBlock block : budget.memory) {
            long amount = bytes.getOrDefault(block.resource(), 0L);
            if (amount > 0) {
                grant.memory.add(new MemoryBlock(block.resource(), amount, block.zones()));
            }
        }
    }
}
