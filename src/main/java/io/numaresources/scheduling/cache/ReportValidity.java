package io.numaresources.scheduling.cache;

import static java.util.Objects.requireNonNull;

import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.NodeUnavailable.Kind;
import org.jspecify.annotations.Nullable;

/** The rules for whether a node's report can be trusted at all, whatever pods it shows. */
final class ReportValidity {
    private ReportValidity() {}

    static @Nullable NodeUnavailable unusable(NodeInputs inputs) {
        return switch (inputs.reading()) {
            case ParsedTopology.Missing _ -> missing(inputs);
            case ParsedTopology.Malformed(String cause) ->
                new NodeUnavailable(Kind.Malformed, "its NodeResourceTopology is malformed: " + cause);
            case ForeignReport _ -> null;
            case Report report -> unusable(inputs, report);
        };
    }

    private static NodeUnavailable missing(NodeInputs inputs) {
        if (inputs.group() == null) {
            return new NodeUnavailable(
                    Kind.Unmanaged, "it reports no NUMA topology, as no node group of NUMAResourcesOperator has it");
        }
        if (!inputs.untoleratedTaints().isEmpty()) {
            return keptOff(inputs);
        }
        return inputs.paused()
                ? new NodeUnavailable(Kind.Unmanaged, "it reports no NUMA topology, as its group sets infoRefreshPause")
                : new NodeUnavailable(Kind.NoReport, "its exporter has not reported yet");
    }

    private static NodeUnavailable keptOff(NodeInputs inputs) {
        return new NodeUnavailable(
                Kind.Unmanaged,
                "the taint %s keeps its exporter off; add it to config.tolerations of the node group %s"
                        .formatted(
                                String.join(" and ", inputs.untoleratedTaints()),
                                requireNonNull(inputs.group()).name()));
    }

    private static @Nullable NodeUnavailable unusable(NodeInputs inputs, Report report) {
        if (inputs.group() == null && !inputs.exporterReady()) {
            return new NodeUnavailable(
                    Kind.Unmanaged, "its report is left over, as no node group of NUMAResourcesOperator has it");
        }
        if (!inputs.exporterReady() && !inputs.untoleratedTaints().isEmpty()) {
            return keptOff(inputs);
        }
        for (ExporterProblem problem : report.problems()) {
            if (problem.kind().voidsReport()) {
                return new NodeUnavailable(Kind.ExporterProblem, problem.message());
            }
        }
        if (inputs.paused()) {
            return null;
        }
        if (!report.bootId().equals(inputs.node().bootId())) {
            return new NodeUnavailable(Kind.Rebooted, "its report is from before it last booted");
        }
        return inputs.exporterReady() ? null : new NodeUnavailable(Kind.ExporterNotReady, "its exporter is not Ready");
    }
}
