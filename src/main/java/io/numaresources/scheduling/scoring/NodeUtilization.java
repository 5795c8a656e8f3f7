package io.numaresources.scheduling.scoring;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.Map;

/** A node's requests as kube-scheduler's resource scores see them, for the resources that a {@link Scorer} weighs. */
public final class NodeUtilization {
    /** The node has a {@code PreferNoSchedule} taint, which only kube-scheduler weighs. */
    final boolean avoided;

    private final long[] requested;
    private final long[] allocatable;

    NodeUtilization(NodeInfo node, String[] resources) {
        NodeSummary facts = node.inputs().node();
        avoided = facts.taints().stream().anyMatch(taint -> "PreferNoSchedule".equals(taint.getEffect()));
        requested = select(node.requested(), resources);
        allocatable = select(facts.allocatable(), resources);
    }

    static long[] select(Map<String, Long> amounts, String[] resources) {
        var selected = new long[resources.length];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = amounts.getOrDefault(resources[i], 0L);
        }
        return selected;
    }

    /** The share in use with that much more; NaN if the node has none. */
    double useWith(int resource, long more) {
        long all = allocatable[resource];
        return all == 0 ? Double.NaN : Math.min(1, (requested[resource] + more) / (double) all);
    }
}
