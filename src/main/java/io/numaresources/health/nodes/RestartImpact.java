package io.numaresources.health.nodes;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.Comparator;
import java.util.List;

/**
 * What a restart of a node's kubelet would do to its pods, and what one has done.
 *
 * @param known false if pods may hold CPUs under settings that no report tells
 */
public record RestartImpact(boolean known, List<Victim> atRisk, List<Victim> killed) {
    public static final String RISK =
            "under full-pcpus-only a restarted kubelet kills a pod with a container that holds more CPUs than the node"
                    + " has free";
    public static final String REMEDY =
            "drain the node before its kubelet restarts, or keep as many CPUs free as its largest container holds;"
                    + " spec.restartSafety: Require on the scheduler prevents such placements";

    static final RestartImpact HARMLESS = new RestartImpact(true, List.of(), List.of());

    /** A pod, with the exclusive CPUs of its largest container. */
    public record Victim(PodName pod, String uid, String node, int cpus) {
        static final Comparator<Victim> BY_NAME =
                Comparator.comparing(Victim::pod).thenComparing(Victim::uid);

        static Victim of(PodInfo pod) {
            return new Victim(pod.name(), pod.uid(), pod.node(), pod.demand().mostCpusOfAContainer());
        }
    }

    static RestartImpact of(NodeInfo node, List<Victim> killed) {
        boolean settingsKnown = node.inputs().reading() instanceof Report report
                && report.machine().policy().alignment() != KubeletPolicy.Alignment.UNKNOWN;
        return new RestartImpact(
                settingsKnown
                        || node.inputs().pods().stream()
                                .noneMatch(pod -> pod.isLive() && pod.demand().mostCpusOfAContainer() > 0),
                node.killedByRestart().stream()
                        .map(Victim::of)
                        .filter(victim -> !killed.contains(victim))
                        .toList(),
                killed);
    }
}
