package io.numaresources.placement;

import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cache's mutable entry under one node's name. The node itself may not exist. It changes only under the cache's lock. */
final class NodeSlot {
    @Nullable
    NodeFacts node;

    Reading reading = Reading.MISSING;
    final Map<PodName, PodFacts> pods = HashMap.newHashMap(4);

    /** A pod has several if it is bound again while an earlier bind may still succeed. */
    final List<Reservation> reservations = new ArrayList<>(0);

    volatile Refusals rejections = Refusals.NONE;

    /** The uids of pods that were in flight beside one that ended unreported, and whose zones that one may have decided. */
    Set<String> displaced = Set.of();

    /** Null after each change, until it is needed. */
    volatile @Nullable NodeSnapshot snapshot;

    /** The cache's version at the last change. */
    volatile long changedAt;

    boolean isEmpty() {
        return node == null && reading instanceof Reading.Missing && pods.isEmpty() && reservations.isEmpty();
    }
}
