package io.numaresources.health.nodes;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one node, or on a report whose node is gone.
 *
 * @param uid the Node's; empty if there is none
 * @param findings worst first
 * @param aligns whether its kubelet may align anything
 * @param rejections how many pods its kubelet has recently rejected
 * @param uncoveredSince when the oldest pod was bound that our exporter has yet to report
 */
public record NodeHealth(
        String name,
        String uid,
        State state,
        List<Finding> findings,
        boolean aligns,
        int rejections,
        @Nullable Instant uncoveredSince,
        RestartImpact restart,
        StrandedCapacity stranded) {

    /** Worst first. */
    public enum State {
        Closed,
        /** Closed by a fault that has not reached its threshold. */
        Pending,
        Warning,
        Orphaned,
        Ready,
        Unmanaged;

        public boolean shouldReport() {
            return this != Orphaned && this != Unmanaged;
        }
    }

    public boolean has(NodeFault fault) {
        return findings.stream().anyMatch(finding -> finding.reason() == fault);
    }
}
