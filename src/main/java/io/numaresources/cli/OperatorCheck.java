package io.numaresources.cli;

import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.Platform;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.render.exporter.ExporterRenderContext;
import io.numaresources.render.exporter.GroupPlan;
import io.numaresources.render.exporter.ResolvedNodeGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the operator would say of a NUMAResourcesOperator, as far as that needs no nodes. */
record OperatorCheck(String verdict, List<String> groups, List<DegradedCause> problems, List<String> notes) {
    static OperatorCheck of(NUMAResourcesOperator resource, Platform platform) {
        GroupPlan plan = GroupPlan.of(
                resource.getSpec(),
                new ExporterRenderContext(
                        RenderCommand.DEFAULT_NAMESPACE,
                        RenderCommand.defaultOperatorImage(),
                        false,
                        platform,
                        List.of(),
                        List.of()));
        var problems = new ArrayList<>(plan.problems());
        problems.removeIf(problem -> problem.message().contains("matches no MachineConfigPool"));
        if (!NUMAResourcesOperator.NAME.equals(resource.getMetadata().getName())) {
            problems.add(new DegradedCause(
                    DegradedCause.Reason.ValidationErrorUnderNodeGroups,
                    "metadata.name must be " + NUMAResourcesOperator.NAME + "."));
        }
        return new OperatorCheck(
                problems.isEmpty() ? "Valid" : "Invalid",
                plan.groups().stream().map(ResolvedNodeGroup::name).toList(),
                problems,
                Stream.concat(
                                plan.notes().stream().filter(note -> !note.contains("has no nodes yet")),
                                Stream.of(
                                        "Which nodes and MachineConfigPools the groups choose, and whether they overlap, only the cluster can tell."))
                        .toList());
    }

    List<String> lines() {
        var lines = new ArrayList<>(List.of(
                problems.isEmpty()
                        ? "Valid: the NUMAResourcesOperator's spec."
                        : "Invalid: the NUMAResourcesOperator would be Degraded."));
        problems.forEach(problem -> lines.add(Terminal.printable("  " + problem.reason() + ": " + problem.message())));
        notes.forEach(note -> lines.add("  Note: " + note));
        return lines;
    }
}
