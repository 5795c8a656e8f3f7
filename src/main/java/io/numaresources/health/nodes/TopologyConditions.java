package io.numaresources.health.nodes;

import io.fabric8.kubernetes.api.model.Condition;
import io.numaresources.health.Conditions;
import io.numaresources.health.nodes.NodeHealth.State;
import io.numaresources.health.nodes.RestartImpact.Victim;
import io.numaresources.k8s.ShortText;
import java.util.List;

/** The conditions about the nodes, which both kinds carry. */
public final class TopologyConditions {
    public static final String TOPOLOGY_READY = "TopologyReady";
    public static final String RESTART_SAFE = "RestartSafe";

    private static final String WAITING = "WaitingForReports";
    private static final String NO_REPORTS = "NoReports";

    private static final int MOST_PODS_NAMED = 8;

    private TopologyConditions() {}

    public static List<Condition> of(ClusterHealth health) {
        return List.of(topologyReady(health), restartSafe(health));
    }

    /** Every installation passes through the reasons that this leaves out. */
    public static boolean deservesWarning(Condition condition) {
        return !Conditions.isTrue(condition) && !List.of(WAITING, NO_REPORTS).contains(condition.getReason());
    }

    /** For when the operator's view of the cluster is out of date. */
    public static List<Condition> notWatching() {
        String message = "The operator cannot watch nodes, pods, DaemonSets or NodeResourceTopology objects."
                + " Check that the API server serves them to it.";
        return List.of(
                Conditions.unknown(TOPOLOGY_READY, "NotWatching", message),
                Conditions.unknown(RESTART_SAFE, "NotWatching", message));
    }

    private static Condition topologyReady(ClusterHealth health) {
        long all = health.shouldReport();
        if (all == 0) {
            return Conditions.of(
                    TOPOLOGY_READY,
                    false,
                    NO_REPORTS,
                    "No node reports its NUMA topology. Check that a NUMAResourcesOperator exists and its groups have nodes.");
        }
        long shut = health.count(State.Closed) + health.count(State.Pending);
        String count = "%d of %d nodes can be judged.".formatted(all - shut, all);
        List<NodeHealth> worst = health.worst();
        if (worst.isEmpty()) {
            return Conditions.of(TOPOLOGY_READY, true, TOPOLOGY_READY, count);
        }
        NodeHealth node = worst.getFirst();
        Finding finding = node.findings().getFirst();
        if (shut == 0 && health.nodes().stream().noneMatch(NodeHealth::aligns)) {
            return Conditions.of(
                    TOPOLOGY_READY,
                    false,
                    "NoNodeAligns",
                    "Every kubelet's topologyManagerPolicy is none, so pods are placed but not aligned."
                            + " Set it to single-numa-node or restricted.");
        }
        long others = health.nodes().stream()
                        .filter(each -> !each.findings().isEmpty())
                        .count()
                - 1;
        return Conditions.of(
                TOPOLOGY_READY,
                shut == 0,
                node.state() == State.Pending ? WAITING : finding.reason().name(),
                "%s %s: %s%s"
                        .formatted(
                                count,
                                node.name(),
                                finding.sentences(),
                                others == 0 ? "" : " See status.topology for " + others + " more with faults."));
    }

    private static Condition restartSafe(ClusterHealth health) {
        List<Victim> killed = health.killedByRestart();
        String past = killed.isEmpty()
                ? ""
                : " A kubelet restart has killed %s, whatever phase is shown.".formatted(named(killed));
        List<Victim> atRisk = health.atRestartRisk();
        if (!atRisk.isEmpty()) {
            return Conditions.of(
                    RESTART_SAFE,
                    false,
                    "PodsAtRisk",
                    "A kubelet restart or a reboot would kill %s: %s. Fix: %s.%s"
                            .formatted(named(atRisk), RestartImpact.RISK, RestartImpact.REMEDY, past));
        }
        List<String> unknown = health.nodes().stream()
                .filter(node -> !node.restart().known())
                .map(NodeHealth::name)
                .toList();
        if (!unknown.isEmpty()) {
            return Conditions.unknown(
                    RESTART_SAFE,
                    "SettingsUnknown",
                    "No report tells whether full-pcpus-only is set on %s; see TopologyReady. No pod on another node is at risk.%s"
                            .formatted(ShortText.some(unknown), past));
        }
        return Conditions.of(
                RESTART_SAFE,
                true,
                killed.isEmpty() ? RESTART_SAFE : "PodsWereKilled",
                "No running pod would be killed by a kubelet restart." + past);
    }

    private static String named(List<Victim> victims) {
        return ShortText.first(
                MOST_PODS_NAMED,
                victims,
                victim -> "%s (%d CPUs on %s)".formatted(victim.pod(), victim.cpus(), victim.node()));
    }
}
