package io.numaresources.health;

import io.numaresources.api.Names;
import io.numaresources.placement.Closure;
import io.numaresources.placement.NodeInputs;
import io.numaresources.placement.NodeLedger;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.ForeignReport;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Words what is wrong with a node's report. Whether the node is closed is the ledger's decision alone. */
final class ReportFindings {
    static final Finding TWO_EXPORTERS = new Finding(
            Fault.TwoExporters,
            "two exporters overwrite each other's report",
            "remove RTE or NFD's topology updater from the node, or keep the node in one node group");

    /** Twice the longest period of a known exporter. */
    private static final Duration FOREIGN_OVERDUE = Duration.ofMinutes(2);

    private static final Set<String> DOWN = Set.of("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready");

    private ReportFindings() {}

    static Finding withoutNode(String name) {
        return new Finding(Fault.ReportOrphaned, "no Node has the name of this NodeResourceTopology", deletion(name));
    }

    static List<Finding> of(NodeLedger node, Instant now) {
        NodeInputs inputs = node.inputs();
        var findings = new ArrayList<Finding>();
        Closure closure = node.closure(now).orElse(null);
        if (closure != null) {
            closed(closure, inputs).ifPresent(findings::add);
            if (closure.kind() == Closure.Kind.Unmanaged) {
                return findings;
            }
        }
        switch (inputs.reading()) {
            case Report report -> {
                report.problems().forEach(problem -> findings.add(exporters(problem)));
                tainted(inputs, Fault.TaintNotTolerated, "will keep its exporter off once that pod is replaced")
                        .ifPresent(findings::add);
                if (inputs.paused()) {
                    findings.add(new Finding(
                            Fault.ReportsPaused,
                            "its group sets infoRefreshPause, so what later pods hold is only predicted",
                            "remove infoRefreshPause from the node group"));
                } else if (closure == null) {
                    deletedPod(report, inputs).ifPresent(findings::add);
                }
            }
            case ForeignReport report -> {
                findings.add(
                        new Finding(
                                Fault.ForeignExporter,
                                "its report is another exporter's and tells only amounts, so verdicts are conservative",
                                "for exact ones, remove that exporter and put the node in a node group of NUMAResourcesOperator"));
                overdue(report, node, now).ifPresent(findings::add);
            }
            case Reading.Missing _, Reading.Malformed _ -> {}
        }
        return findings;
    }

    private static Optional<Finding> closed(Closure closure, NodeInputs inputs) {
        String name = inputs.node().name();
        String cause = closure.detail();
        return Optional.ofNullable(
                switch (closure.kind()) {
                    case Unmanaged -> {
                        Optional<Finding> keptOff = tainted(inputs, Fault.ExporterKeptOff, "keeps its exporter off");
                        if (keptOff.isPresent()) {
                            yield keptOff.get();
                        }
                        if (inputs.paused()) {
                            yield new Finding(
                                    Fault.ReportMissing, cause, "remove infoRefreshPause from the node group");
                        }
                        yield inputs.reading() instanceof Report
                                ? new Finding(
                                        Fault.ReportOrphaned, cause, "add the node to a group, or " + deletion(name))
                                : null;
                    }
                    case NoReport -> new Finding(Fault.ReportMissing, cause, mendExporter(inputs));
                    case ExporterNotReady -> new Finding(Fault.ExporterNotReady, cause, mendExporter(inputs));
                    case Rebooted -> new Finding(Fault.NoReportSinceBoot, cause, mendExporter(inputs));
                    case Stale -> new Finding(Fault.ReportStale, cause, mendReporting(inputs));
                    case CatchingUp -> new Finding(Fault.ReportIncomplete, cause, mendReporting(inputs));
                    case Malformed ->
                        new Finding(Fault.ReportMalformed, cause, "mend what writes it, then " + deletion(name));
                    case UnaccountedPod ->
                        new Finding(
                                Fault.StaticPodUnaccounted,
                                cause,
                                "create the pod's namespace and let Pod Security admit its mirror pod there, or remove"
                                        + " its manifest from the node");
                    case LostPod ->
                        new Finding(
                                Fault.PodMissingFromApi,
                                cause,
                                "restart the node's kubelet, which then lists its pods again and stops this one");
                    case Disagrees ->
                        new Finding(
                                Fault.ReportDisagrees,
                                cause,
                                "check that its exporter runs, excludes no pods, and sees no static pod without a mirror");
                    // Each of the exporter's problems is a finding of its own.
                    case ExporterProblem -> null;
                });
    }

    private static Optional<Finding> tainted(NodeInputs inputs, Fault fault, String effect) {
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
        Fault fault = switch (problem.kind()) {
            case SocketForbidden -> Fault.SocketForbidden;
            case KubeletUnreachable -> Fault.KubeletUnreachable;
            case HardwareUnreadable -> Fault.HardwareUnreadable;
            case ConfigurationUnreadable -> Fault.ConfigurationUnreadable;
            case TwoExporters -> Fault.TwoExporters;
            case Other -> Fault.ExporterFailing;
        };
        if (fault == Fault.TwoExporters) {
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
        Set<String> uids = inputs.pods().stream().map(PodFacts::uid).collect(Collectors.toSet());
        return report.pods().stream()
                .filter(pod -> pod.uid() != null && !uids.contains(pod.uid()))
                .findFirst()
                .map(pod -> new Finding(
                        Fault.ReportOutdated,
                        "its report still shows " + pod.name() + ", which is gone",
                        mendReporting(inputs)));
    }

    private static Optional<Finding> overdue(ForeignReport report, NodeLedger node, Instant now) {
        return node.uncovered().stream()
                .filter(pod -> report.written().isBefore(pod.since())
                        && pod.observed().plus(FOREIGN_OVERDUE).isBefore(now))
                .findFirst()
                .map(pod -> new Finding(
                        Fault.ReportOutdated,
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
