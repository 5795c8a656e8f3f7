package io.numaresources.render.exporter;

import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import java.util.List;

/**
 * A node group that can be rendered.
 *
 * @param yieldsTo earlier groups that share nodes with this one, and keep them
 * @param nodes those that are left to it now
 */
public record ResolvedNodeGroup(
        GroupNodes membership, GroupSettings settings, List<NodeLabelSelector> yieldsTo, List<NodeSummary> nodes) {
    public static final String DAEMON_SET_PREFIX = "numaresourcesoperator-";

    public String name() {
        return membership.name();
    }

    public String daemonSetName() {
        return DAEMON_SET_PREFIX + name();
    }

    /** The taints that keep its exporters off all of its nodes; empty if some node takes one. */
    List<String> barringTaints() {
        List<List<String>> byNode = nodes.stream()
                .map(node -> NodeMatching.barringDaemons(node.taints(), settings.tolerations()))
                .toList();
        return byNode.contains(List.of())
                ? List.of()
                : byNode.stream().flatMap(List::stream).distinct().toList();
    }
}
