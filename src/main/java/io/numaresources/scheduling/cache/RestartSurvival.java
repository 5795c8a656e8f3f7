package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.RestartRisk;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import java.util.List;

/** The check of which of a node's pods would outlive a restart of its kubelet. */
public final class RestartSurvival {
    private RestartSurvival() {}

    static List<PodInfo> killed(NodeInputs inputs, NodeState state) {
        if (!isAffected(inputs, state)) {
            return List.of();
        }
        int limit = RestartRisk.largestSurvivor(state);
        return inputs.pods().stream()
                .filter(pod -> pod.isLive()
                        && !pod.terminating()
                        && pod.demand().on(state.machine()).mostCpusOfAContainer() > limit)
                .toList();
    }

    /** A pod that takes no CPUs makes nothing worse. */
    static boolean allSurvive(NodeInputs inputs, NodeState before, PodDemand added, Allocation allocation) {
        if (allocation.cpus().isEmpty() || !isAffected(inputs, before)) {
            return true;
        }
        return allSurvive(
                largestRunning(inputs, before.machine()),
                added.on(before.machine()),
                RestartRisk.largestSurvivor(before.plus(allocation)));
    }

    /** A restarted kubelet checks each container against the CPUs that are free on the whole node. */
    public static boolean allSurvive(int largestRunning, PodDemand added, long freeCpus) {
        return Math.max(largestRunning, added.mostCpusOfAContainer()) <= freeCpus;
    }

    public static int largestRunning(NodeInputs inputs, Machine machine) {
        return inputs.pods().stream()
                .filter(pod -> pod.isLive() && !pod.terminating())
                .mapToInt(pod -> pod.demand().on(machine).mostCpusOfAContainer())
                .max()
                .orElse(0);
    }

    public static boolean isAffected(NodeInputs inputs, NodeState state) {
        KubeletPolicy policy = state.machine().policy();
        return policy.alignment() != KubeletPolicy.Alignment.UNKNOWN
                && RestartRisk.affected(policy, inputs.node().kubeletVersion());
    }
}
