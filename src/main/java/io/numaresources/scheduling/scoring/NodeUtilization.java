package io.numaresources.scheduling.scoring;

import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What scores read of a node. It is immutable but for a memo, and any thread may use it. */
public final class NodeUtilization {
    /** The node has a {@code PreferNoSchedule} taint, which only kube-scheduler weighs. */
    final boolean avoided;

    final NodeInfo node;
    private volatile @Nullable FreeRoom room;
    private volatile @Nullable UsableRoom usable;

    public NodeUtilization(NodeInfo node) {
        this.node = node;
        avoided =
                node.inputs().node().taints().stream().anyMatch(taint -> "PreferNoSchedule".equals(taint.getEffect()));
    }

    /** The share of the node that is requested with that much more, as kube-scheduler sees it; NaN if it has none. */
    double useWith(String resource, long more) {
        long all = node.inputs().node().allocatable().getOrDefault(resource, 0L);
        return all == 0 ? Double.NaN : Math.min(1, (node.requested().getOrDefault(resource, 0L) + more) / (double) all);
    }

    @SuppressWarnings("ReferenceEquality") // A mix is equal only to itself.
    UsableRoom usable(ZoneCapacity counts, ScoreRequest request) {
        UsableRoom known = usable;
        if (known == null || known.mix != request.mix) {
            FreeRoom table = Objects.requireNonNullElseGet(room, () -> new FreeRoom(node, counts));
            known = new UsableRoom(table, request);
            room = table;
            usable = known;
        }
        return known;
    }
}
