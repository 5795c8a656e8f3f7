package io.numaresources.placement;

import io.numaresources.api.NodeMatching;
import io.numaresources.topology.Reading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node's ledger is a function of.
 *
 * @param group null for a node outside every group
 * @param exporterReady whether a Ready exporter runs on it
 * @param pods bound to it, by us or anyone, or nominated to it; oldest first
 */
public record NodeInputs(
        NodeFacts node, Reading reading, @Nullable ExporterGroup group, boolean exporterReady, List<PodFacts> pods) {

    public NodeInputs {
        pods = pods.stream().sorted(PodFacts.OLDEST_FIRST).toList();
    }

    public NodeInputs with(List<PodFacts> others) {
        return new NodeInputs(node, reading, group, exporterReady, others);
    }

    /** The node's taints that its group's exporter does not tolerate. */
    public List<String> untoleratedTaints() {
        return group == null ? List.of() : NodeMatching.barringDaemons(node.taints(), group.tolerations());
    }

    public boolean paused() {
        return group != null && group.paused();
    }
}
