package io.numaresources.render.exporter;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.NodeGroup;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.exporters.DegradedCause.Reason;
import io.numaresources.health.exporters.ExporterProgress;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.ShortText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a spec means on one cluster. A bad group is reported and left out, and the others go ahead.
 *
 * @param notes settings that were accepted but do not apply, and groups that have no nodes
 */
public record GroupPlan(
        String image, List<ResolvedNodeGroup> groups, List<DegradedCause> problems, List<String> notes) {
    static final int MAX_GROUPS = 256;

    /** Keeping out of other groups takes one affinity term for each combination of their requirements. */
    private static final int MAX_TERMS = 64;

    private static final String SELINUX_POLICY = "config.node.openshift-kni.io/selinux-policy";
    private static final NodeGroup DEFAULTS = new NodeGroup(null, null, null, null, null, null, null, null, null, null);

    public static GroupPlan of(NUMAResourcesOperatorSpec spec, ExporterRenderContext renderContext) {
        var plan =
                new GroupPlan(imageFor(spec, renderContext), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String asked = requireNonNullElse(spec.imageSpec(), "");
        if (!asked.isEmpty() && !asked.equals(plan.image)) {
            plan.report(
                    Reason.CustomUserImage,
                    "spec.imageSpec (%s) is not used: the exporter is part of the operator's own image. Remove the field."
                            .formatted(asked));
        }
        List<NodeGroup> groups = requireNonNullElse(spec.nodeGroups(), List.of());
        if (groups.size() > MAX_GROUPS) {
            plan.report(
                    Reason.ValidationErrorUnderNodeGroups,
                    "spec.nodeGroups has %d groups, and the limit is %d. Merge some."
                            .formatted(groups.size(), MAX_GROUPS));
        } else if (groups.isEmpty()) {
            plan.add("The default group", DEFAULTS, spec, renderContext, true);
        } else {
            for (int index = 0; index < groups.size(); index++) {
                plan.add("spec.nodeGroups[%d]".formatted(index), groups.get(index), spec, renderContext, false);
            }
        }
        return new GroupPlan(plan.image, List.copyOf(plan.groups), List.copyOf(plan.problems), List.copyOf(plan.notes));
    }

    /**
     * Whether an exporter DaemonSet should go. While the spec has errors we cannot tell a dropped group from a mistyped
     * one, so it goes only if a valid group wants one of its nodes.
     */
    public boolean supersedes(DaemonSet existing) {
        if (groups.stream()
                .anyMatch(group ->
                        group.daemonSetName().equals(existing.getMetadata().getName()))) {
            return false;
        }
        return problems.stream().noneMatch(problem -> problem.reason() == Reason.ValidationErrorUnderNodeGroups)
                || groups.stream()
                        .flatMap(group -> group.nodes().stream())
                        .anyMatch(node -> NodeMatching.selects(
                                existing.getSpec().getTemplate().getSpec(), node.name(), node.labels()));
    }

    /** Whether every group is valid and waits for its first node, as a pool that is scaled to zero does. */
    public boolean awaitsNodes() {
        return problems.isEmpty()
                && groups.stream().allMatch(group -> group.nodes().isEmpty());
    }

    /** The plan after the API server has rejected one group's DaemonSet. */
    public GroupPlan without(ResolvedNodeGroup rejected) {
        var error = new DegradedCause(
                Reason.ValidationErrorUnderNodeGroups, "Node group " + rejected.name() + " is refused.");
        return new GroupPlan(
                image,
                groups.stream()
                        .filter(group -> !group.name().equals(rejected.name()))
                        .toList(),
                Stream.concat(problems.stream(), Stream.of(error)).toList(),
                notes);
    }

    /** Groups that have nodes, but whose DaemonSets may run on none of them. */
    public List<DegradedCause> keptOffTheirNodes(List<DaemonSet> live) {
        List<String> idle = live.stream()
                .map(ExporterProgress::of)
                .filter(ExporterProgress::runsNowhere)
                .map(ExporterProgress::name)
                .toList();
        return groups.stream()
                .filter(group -> idle.contains(group.daemonSetName()))
                // Without such taints, the DaemonSet's controller has only not seen the nodes yet.
                .filter(group -> !group.barringTaints().isEmpty())
                .map(group -> new DegradedCause(
                        Reason.NoMatchingNodes,
                        "Every node of group \"%s\" has a taint that its exporters do not tolerate (%s). Add it to the group's config.tolerations."
                                .formatted(group.name(), ShortText.some(group.barringTaints()))))
                .toList();
    }

    private static String imageFor(NUMAResourcesOperatorSpec spec, ExporterRenderContext renderContext) {
        String asked = requireNonNullElse(spec.imageSpec(), "");
        return renderContext.otherImagesAllowed() && !asked.isEmpty() ? asked : renderContext.image();
    }

    private void add(
            String where,
            NodeGroup group,
            NUMAResourcesOperatorSpec spec,
            ExporterRenderContext renderContext,
            boolean everywhere) {
        Consumer<String> error = text -> report(Reason.ValidationErrorUnderNodeGroups, where + " " + text);
        int before = problems.size();
        GroupSettings settings = GroupSettings.of(group, spec, error);
        boolean usable = problems.size() == before;
        for (GroupNodes membership :
                everywhere ? List.of(GroupNodes.ALL) : GroupNodes.of(group, renderContext, error)) {
            if (groups.stream().anyMatch(earlier -> earlier.name().equals(membership.name()))) {
                error.accept("chooses \"%s\", as an earlier group does. Remove or rename one of them."
                        .formatted(membership.name()));
            } else if (usable) {
                claimNodes(membership, settings, renderContext, error);
            }
        }
        if (settings.seLinuxOptions() != null && renderContext.platform().openShift()) {
            notes.add(
                    "%s: seLinuxOptions does not apply; on OpenShift the exporter's SecurityContextConstraints set the context."
                            .formatted(where));
        }
        if (group.annotations() != null && "custom".equals(group.annotations().get(SELINUX_POLICY))) {
            notes.add("%s: the annotation %s does not apply; the exporter uses OpenShift's built-in SELinux policy."
                    .formatted(where, SELINUX_POLICY));
        }
    }

    private void claimNodes(
            GroupNodes membership,
            GroupSettings settings,
            ExporterRenderContext renderContext,
            Consumer<String> error) {
        List<NodeSummary> nodes = new ArrayList<>(renderContext.linuxNodes(membership.nodes()));
        if (nodes.isEmpty()) {
            notes.add("Node group \"%s\" has no nodes yet: no Linux node %s."
                    .formatted(membership.name(), membership.sought()));
        }
        List<NodeLabelSelector> yieldsTo = new ArrayList<>();
        long terms = 1;
        for (ResolvedNodeGroup earlier : groups) {
            NodeLabelSelector theirs = earlier.membership().nodes();
            List<String> shared = nodes.stream()
                    .filter(node -> theirs.matches(node.labels()))
                    .map(NodeSummary::name)
                    .toList();
            if (shared.isEmpty()) {
                continue;
            }
            report(
                    Reason.OverlappingNodeGroups,
                    "Node groups \"%s\" and \"%s\" both choose %s. Only the first runs an exporter there; make their selectors exclude each other."
                            .formatted(earlier.name(), membership.name(), ShortText.some(shared)));
            nodes.removeIf(node -> theirs.matches(node.labels()));
            yieldsTo.add(theirs);
            terms *= theirs.waysOut().size();
            if (terms == 0) {
                // The earlier group has every node there could ever be.
                return;
            }
            if (terms > MAX_TERMS) {
                error.accept("overlaps too many other groups to be kept apart from them. Narrow its selector.");
                return;
            }
        }
        groups.add(new ResolvedNodeGroup(membership, settings, List.copyOf(yieldsTo), List.copyOf(nodes)));
    }

    private void report(Reason reason, String message) {
        problems.add(new DegradedCause(reason, message));
    }
}
