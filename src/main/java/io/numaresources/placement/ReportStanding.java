package io.numaresources.placement;

import static java.util.Objects.requireNonNull;

import io.numaresources.placement.Closure.Kind;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.ForeignReport;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import org.jspecify.annotations.Nullable;

/** Whether a node's report can be trusted at all, whatever pods it shows. */
final class ReportStanding {
    private ReportStanding() {}

    static @Nullable Closure unusable(NodeInputs inputs) {
        return switch (inputs.reading()) {
            case Reading.Missing _ -> missing(inputs);
            case Reading.Malformed(String cause) ->
                new Closure(Kind.Malformed, "its NodeResourceTopology is malformed: " + cause);
            case ForeignReport _ -> null;
            case Report report -> unusable(inputs, report);
        };
    }

    private static Closure missing(NodeInputs inputs) {
        if (inputs.group() == null) {
            return new Closure(
                    Kind.Unmanaged, "it reports no NUMA topology, as no node group of NUMAResourcesOperator has it");
        }
        if (!inputs.untoleratedTaints().isEmpty()) {
            return keptOff(inputs);
        }
        return inputs.paused()
                ? new Closure(Kind.Unmanaged, "it reports no NUMA topology, as its group sets infoRefreshPause")
                : new Closure(Kind.NoReport, "its exporter has not reported yet");
    }

    private static Closure keptOff(NodeInputs inputs) {
        return new Closure(
                Kind.Unmanaged,
                "the taint %s keeps its exporter off; add it to config.tolerations of the node group %s"
                        .formatted(
                                String.join(" and ", inputs.untoleratedTaints()),
                                requireNonNull(inputs.group()).name()));
    }

    private static @Nullable Closure unusable(NodeInputs inputs, Report report) {
        if (inputs.group() == null && !inputs.exporterReady()) {
            return new Closure(
                    Kind.Unmanaged, "its report is left over, as no node group of NUMAResourcesOperator has it");
        }
        if (!inputs.exporterReady() && !inputs.untoleratedTaints().isEmpty()) {
            return keptOff(inputs);
        }
        for (ExporterProblem problem : report.problems()) {
            if (problem.kind().voidsReport()) {
                return new Closure(Kind.ExporterProblem, problem.message());
            }
        }
        if (inputs.paused()) {
            return null;
        }
        if (!report.bootId().equals(inputs.node().bootId())) {
            return new Closure(Kind.Rebooted, "its report is from before it last booted");
        }
        return inputs.exporterReady() ? null : new Closure(Kind.ExporterNotReady, "its exporter is not Ready");
    }
}
