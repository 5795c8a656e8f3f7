package io.numaresources.scheduling.cache;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ParsedTopology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cache's mutable entry under one node's name. The node itself may not exist. It changes only under the cache's lock. */
final class NodeEntry {
    @Nullable
    NodeSummary node;

    ParsedTopology reading = ParsedTopology.MISSING;
    final Map<PodName, PodInfo> pods = HashMap.newHashMap(4);

    /** A pod has several if it is bound again while an earlier bind may still succeed. */
    final List<Reservation> reservations = new ArrayList<>(0);

    volatile RejectionBackoff rejections = RejectionBackoff.NONE;

    /** The uids of pods that were in flight beside one that ended unreported, and whose zones that one may have decided. */
    Set<String> displaced = Set.of();

    /** The boot in which a report last showed a kubelet that can reject a pod with no whole CPUs. It outlasts the report. */
    @Nullable
    String alignedInBoot;

    /** Null after each change, until it is needed. */
    volatile @Nullable NodeSnapshot snapshot;

    /** The cache's version at the last change. */
    volatile long changedAt;

    boolean isEmpty() {
        return node == null && reading instanceof ParsedTopology.Missing && pods.isEmpty() && reservations.isEmpty();
    }
}
