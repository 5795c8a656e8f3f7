package io.numaresources.health;

import io.numaresources.admission.ContainerDemand;
import io.numaresources.placement.NodeLedger;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Report;
import java.util.Comparator;
import java.util.List;

/**
 * What a restart of a node's kubelet would do to its pods, and what one has done.
 *
 * @param known false if pods may hold CPUs under settings that no report tells
 */
public record Restart(boolean known, List<Victim> atRisk, List<Victim> killed) {
    public static final String RISK =
            "under full-pcpus-only a restarted kubelet kills a pod with a container that holds more CPUs than the node"
                    + " has free";
    public static final String REMEDY =
            "drain the node before its kubelet restarts, or keep as many CPUs free as its largest container holds;"
                    + " spec.restartSafety: Require on the scheduler prevents such placements";

    static final Restart HARMLESS = new Restart(true, List.of(), List.of());

    /** A pod, with the exclusive CPUs of its largest container. */
    public record Victim(PodName pod, String uid, String node, int cpus) {
        static final Comparator<Victim> BY_NAME =
                Comparator.comparing(Victim::pod).thenComparing(Victim::uid);

        static Victim of(PodFacts pod) {
            return new Victim(pod.name(), pod.uid(), pod.node(), largestContainer(pod));
        }
    }

    static Restart of(NodeLedger node, List<Victim> killed) {
        boolean settingsKnown = node.inputs().reading() instanceof Report report
                && report.machine().policy().alignment() != KubeletPolicy.Alignment.UNKNOWN;
        return new Restart(
                settingsKnown
                        || node.inputs().pods().stream().noneMatch(pod -> pod.isLive() && largestContainer(pod) > 0),
                node.killedByRestart().stream()
                        .map(Victim::of)
                        .filter(victim -> !killed.contains(victim))
                        .toList(),
                killed);
    }

    private static int largestContainer(PodFacts pod) {
        return pod.demand().containers().stream()
                .mapToInt(ContainerDemand::exclusiveCpus)
                .max()
                .orElse(0);
    }
}
