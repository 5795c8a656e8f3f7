package io.numaresources.health.nodes;

import io.numaresources.api.Names;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeInputs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The findings about a node's report, in words. The scheduler's cache alone decides whether the node is closed. */
final class ReportFindings {
    static final Finding TWO_EXPORTERS = new Finding(
            NodeFault.TwoExporters,
            "two exporters overwrite each other's report",
            "remove RTE or NFD's topology updater from the node, or keep the node in one node group");

    /** Twice the longest period of a known exporter. */
    private static final Duration FOREIGN_OVERDUE = Duration.ofMinutes(2);

    private static final Set<String> DOWN = Set.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready");

    private ReportFindings() {}

    static Finding withoutNode(String name) {
        return new Finding(
                NodeFault.ReportOrphaned, "no Node has the name of this NodeResourceTopology", deletion(name));
    }

    static List<Finding> of(NodeInfo node, Instant now) {
        NodeInputs inputs = node.inputs();
        var findings = new ArrayList<Finding>();
        NodeUnavailable unavailable = node.unavailable(now).orElse(null);
        if (unavailable != null) {
            closed(unavailable, inputs).ifPresent(findings::add);
            if (unavailable.kind() == NodeUnavailable.Kind.Unmanaged) {
                return findings;
            }
        }
        switch (inputs.reading()) {
            case Report report -> {
                report.problems().forEach(problem -> findings.add(exporters(problem)));
                tainted(inputs, NodeFault.TaintNotTolerated, "will keep its exporter off once that pod is replaced")
                        .ifPresent(findings::add);
                if (inputs.paused()) {
                    findings.add(new Finding(
                            NodeFault.ReportsPaused,
                            "its group sets infoRefreshPause, so what later pods hold is only predicted",
                            "remove infoRefreshPause from the node group"));
                } else if (unavailable == null) {
                    deletedPod(report, inputs).ifPresent(findings::add);
                }
            }
            case ForeignReport report -> {
                findings.add(
                        new Finding(
                                NodeFault.ForeignExporter,
                                "its report is another exporter's and tells only amounts, so verdicts are conservative",
                                "for exact ones, remove that exporter and put the node in a node group of NUMAResourcesOperator"));
                overdue(report, node, now).ifPresent(findings::add);
            }
            case ParsedTopology.Missing _, ParsedTopology.Malformed _ -> {}
        }
        return findings;
    }

    private static Optional<Finding> closed(NodeUnavailable unavailable, NodeInputs inputs) {
        String name = inputs.node().name();
        String cause = unavailable.detail();
        return Optional.ofNullable(
                switch (unavailable.kind()) {
                    case Unmanaged -> {
                        Optional<Finding> keptOff =
                                tainted(inputs, NodeFault.ExporterKeptOff, "keeps its exporter off");
                        if (keptOff.isPresent()) {
                            yield keptOff.get();
                        }
                        if (inputs.paused()) {
                            yield new Finding(
                                    NodeFault.ReportMissing, cause, "remove infoRefreshPause from the node group");
                        }
                        yield inputs.reading() instanceof Report
                                ? new Finding(
                                        NodeFault.ReportOrphaned,
                                        cause,
                                        "add the node to a group, or " + deletion(name))
                                : null;
                    }
                    case NoReport -> new Finding(NodeFault.ReportMissing, cause, mendExporter(inputs));
                    case ExporterNotReady -> new Finding(NodeFault.ExporterNotReady, cause, mendExporter(inputs));
                    case Rebooted -> new Finding(NodeFault.NoReportSinceBoot, cause, mendExporter(inputs));
                    case Stale -> new Finding(NodeFault.ReportStale, cause, mendReporting(inputs));
                    case CatchingUp -> new Finding(NodeFault.ReportIncomplete, cause, mendReporting(inputs));
                    case Malformed ->
                        new Finding(NodeFault.ReportMalformed, cause, "mend what writes it, then " + deletion(name));
                    case UnaccountedPod ->
                        new Finding(
                                NodeFault.StaticPodUnaccounted,
                                cause,
                                "create the pod's namespace and let Pod Security admit its mirror pod there, or remove"
                                        + " its manifest from the node");
                    case LostPod ->
                        new Finding(
                                NodeFault.PodMissingFromApi,
                                cause,
                                "restart the node's kubelet, which then lists its pods again and stops this one");
                    case Disagrees ->
                        new Finding(
                                NodeFault.ReportDisagrees,
                                cause,
                                "check that its exporter runs, excludes no pods, and sees no static pod without a mirror");
                    // Each of the exporter's problems is a finding of its own.
                    case ExporterProblem -> null;
                });
    }

    private static Optional<Finding> tainted(NodeInputs inputs, NodeFault fault, String effect) {
        List<String> taints = inputs.untoleratedTaints();
        return Optional.ofNullable(inputs.group())
                .filter(_ -> !taints.isEmpty())
                .map(group -> new Finding(
                        fault,
                        "the taint %s %s".formatted(String.join(" and ", taints), effect),
                        "add it to config.tolerations of the node group %s, or take the node out of that group"
                                .formatted(group.name())));
    }

    private static Finding exporters(ExporterProblem problem) {
        NodeFault fault = switch (problem.kind()) {
            case SocketForbidden -> NodeFault.SocketForbidden;
            case KubeletUnreachable -> NodeFault.KubeletUnreachable;
            case HardwareUnreadable -> NodeFault.HardwareUnreadable;
            case ConfigurationUnreadable -> NodeFault.ConfigurationUnreadable;
            case TwoExporters -> NodeFault.TwoExporters;
            case Other -> NodeFault.ExporterFailing;
        };
        if (fault == NodeFault.TwoExporters) {
            return TWO_EXPORTERS;
        }
        // The exporter words a problem as "cause; fix".
        String message = problem.message();
        int split = message.lastIndexOf("; ");
        return split < 0
                ? new Finding(fault, message, "read the exporter's log")
                : new Finding(fault, message.substring(0, split), message.substring(split + 2));
    }

    private static Optional<Finding> deletedPod(Report report, NodeInputs inputs) {
        Set<String> uids = inputs.pods().stream().map(PodInfo::uid).collect(Collectors.toSet());
        return report.pods().stream()
                .filter(pod -> pod.uid() != null && !uids.contains(pod.uid()))
                .findFirst()
                .map(pod -> new Finding(
                        NodeFault.ReportOutdated,
                        "its report still shows " + pod.name() + ", which is gone",
                        mendReporting(inputs)));
    }

    private static Optional<Finding> overdue(ForeignReport report, NodeInfo node, Instant now) {
        return node.uncovered().stream()
                .filter(pod -> report.written().isBefore(pod.since())
                        && pod.observed().plus(FOREIGN_OVERDUE).isBefore(now))
                .findFirst()
                .map(pod -> new Finding(
                        NodeFault.ReportOutdated,
                        "its report has not changed since before " + pod.name() + " was bound",
                        "check that its exporter runs"));
    }

    private static String mendExporter(NodeInputs inputs) {
        if (inputs.node().taints().stream().anyMatch(taint -> DOWN.contains(taint.getKey()))) {
            return "the node is not Ready: bring it back, or delete it";
        }
        return "look at its exporter with kubectl get pods -A -l %s=%s --field-selector spec.nodeName=%s"
                .formatted(
                        Names.EXPORTER_LABEL,
                        Names.EXPORTER_LABEL_VALUE,
                        inputs.node().name());
    }

    private static String mendReporting(NodeInputs inputs) {
        return "check that the kubelet of %s runs; if it does, delete the node's exporter pod"
                .formatted(inputs.node().name());
    }

    private static String deletion(String name) {
        return "run kubectl delete noderesourcetopology " + name;
    }
}
