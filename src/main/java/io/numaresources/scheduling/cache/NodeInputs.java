package io.numaresources.scheduling.cache;

import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ParsedTopology;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a {@link NodeInfo} is a function of.
 *
 * @param group null for a node outside every group
 * @param leftOut whether there are groups, it is in none, and no report has shown that its kubelet aligns pods
 * @param exporterReady whether a Ready exporter runs on it
 * @param pods bound to it, by us or anyone, or nominated to it; oldest first
 */
public record NodeInputs(
        NodeSummary node,
        ParsedTopology reading,
        @Nullable ExporterNodeSelector group,
        boolean leftOut,
        boolean exporterReady,
        List<PodInfo> pods) {

    public NodeInputs {
        pods = pods.stream().sorted(PodInfo.OLDEST_FIRST).toList();
    }

    public NodeInputs with(List<PodInfo> others) {
        return new NodeInputs(node, reading, group, leftOut, exporterReady, others);
    }

    /** The node's taints that its group's exporter does not tolerate. */
    public List<String> untoleratedTaints() {
        return group == null ? List.of() : NodeMatching.barringDaemons(node.taints(), group.tolerations());
    }

    public boolean paused() {
        return group != null && group.paused();
    }
}
