package io.numaresources.placement;

import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.admission.RestartRisk;
import io.numaresources.topology.Holding;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.Machine;
import java.util.List;

/** Which of a node's pods would outlive a restart of its kubelet. */
final class RestartSurvival {
    private RestartSurvival() {}

    static List<PodFacts> killed(NodeInputs inputs, NodeState state) {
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
    static boolean allSurvive(NodeInputs inputs, NodeState before, PodDemand added, Holding holding) {
        if (holding.cpus().isEmpty() || !isAffected(inputs, before)) {
            return true;
        }
        return allSurvive(
                largestRunning(inputs, before.machine()),
                added.on(before.machine()),
                RestartRisk.largestSurvivor(before.plus(holding)));
    }

    /** A restarted kubelet checks each container against the CPUs that are free on the whole node. */
    static boolean allSurvive(int largestRunning, PodDemand added, long freeCpus) {
        return Math.max(largestRunning, added.mostCpusOfAContainer()) <= freeCpus;
    }

    static int largestRunning(NodeInputs inputs, Machine machine) {
        return inputs.pods().stream()
                .filter(pod -> pod.isLive() && !pod.terminating())
                .mapToInt(pod -> pod.demand().on(machine).mostCpusOfAContainer())
                .max()
                .orElse(0);
    }

    static boolean isAffected(NodeInputs inputs, NodeState state) {
        KubeletPolicy policy = state.machine().policy();
        return policy.alignment() != KubeletPolicy.Alignment.UNKNOWN
                && RestartRisk.affected(policy, inputs.node().kubeletVersion());
    }
}
