package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.NUMAResourcesOperatorStatus;
import io.numaresources.api.NUMAResourcesOperatorStatus.Group;
import io.numaresources.api.NUMAResourcesOperatorStatus.Pool;
import io.numaresources.api.ObjectName;
import io.numaresources.api.RelatedObject;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.exporters.ExporterConditions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of NUMAResourcesOperator. Empty lists are written too, to replace what an earlier operator left. */
public final class ExporterStatus {
    private ExporterStatus() {}

    public static NUMAResourcesOperatorStatus of(
            GroupPlan plan, List<DaemonSet> live, List<Condition> conditions, ExporterRenderContext renderContext) {
        List<ObjectName> daemonSets = live.stream()
                .map(each -> new ObjectName(
                        renderContext.namespace(), each.getMetadata().getName()))
                .toList();
        return new NUMAResourcesOperatorStatus(
                conditions,
                daemonSets,
                plan.groups().stream()
                        .flatMap(group -> poolOf(group)
                                .map(pool -> new Pool(
                                        pool.name(),
                                        pool.conditions(),
                                        group.settings().config())))
                        .toList(),
                plan.groups().stream()
                        .map(group -> new Group(
                                group.name(),
                                new ObjectName(renderContext.namespace(), group.daemonSetName()),
                                group.settings().config()))
                        .filter(group -> daemonSets.contains(group.daemonsets()))
                        .toList(),
                Stream.concat(
                                Stream.of(new RelatedObject("", "namespaces", null, renderContext.namespace())),
                                live.stream().map(RelatedObject::of))
                        .toList(),
                null);
    }

    /** After a pass that saw nothing: the lists stay as they were, and nothing is claimed to work. */
    public static NUMAResourcesOperatorStatus failed(@Nullable NUMAResourcesOperatorStatus last, String cause) {
        var problem = new DegradedCause(
                DegradedCause.Reason.InternalError, "The operator keeps failing to check the exporters: " + cause);
        List<Condition> conditions =
                new ExporterConditions(List.of(), List.of(problem), List.of(), false, List.of(), false).conditions();
        return last == null
                ? new NUMAResourcesOperatorStatus(conditions, null, null, null, null, null)
                : new NUMAResourcesOperatorStatus(
                        conditions,
                        last.daemonsets(),
                        last.machineconfigpools(),
                        last.nodeGroups(),
                        last.relatedObjects(),
                        null);
    }

    public static List<String> pausedPools(GroupPlan plan) {
        return plan.groups().stream()
                .flatMap(ExporterStatus::poolOf)
                .filter(MachineConfigPool::paused)
                .map(MachineConfigPool::name)
                .toList();
    }

    private static Stream<MachineConfigPool> poolOf(ResolvedNodeGroup group) {
        return Optional.ofNullable(group.membership().pool()).stream();
    }
}
