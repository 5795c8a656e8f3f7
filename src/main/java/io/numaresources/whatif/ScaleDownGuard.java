package io.numaresources.whatif;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.Quantities;
import io.numaresources.scheduling.planning.Applicant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The choice of the nodes that an autoscaler must keep. All others could go together, so no two count on the same room. */
public final class ScaleDownGuard {
    private ScaleDownGuard() {}

    /** Only the pods in {@link ClusterFacts#pods} are moved. */
    public static Set<String> nodesToKeep(ClusterFacts cluster) {
        var placer = new Placer(cluster);
        // An autoscaler removes the emptiest nodes, so those get the first chance.
        List<String> emptiestFirst = cluster.cache().nodes().stream()
                .map(node -> Map.entry(node.name(), placer.movable(node.name()).isEmpty() ? -1 : use(node, cluster)))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
        var keep = new TreeSet<>(emptiestFirst);
        // A node that stays takes the pods of emptier ones, and is not tried itself once it has.
        var counted = new HashSet<String>();
        for (String node : emptiestFirst) {
            List<Applicant> pods = placer.movable(node);
            // Where a DRA claim could be met is not known.
            if (!counted.contains(node)
                    && pods.stream().noneMatch(pod -> pod.pod().demand().hasDraClaims())) {
                keep.remove(node);
                List<Sandbox.Lifted> lifted =
                        pods.stream().map(pod -> placer.lift(pod.pod().name())).toList();
                List<Placer.Outcome> moved = placer.placeAll(pods, keep::contains, false);
                if (Placer.allPlaced(moved)) {
                    moved.forEach(outcome -> counted.add(
                            Objects.requireNonNull(outcome.running()).node()));
                } else {
                    placer.undo(moved);
                    lifted.forEach(placer::restore);
                    keep.add(node);
                }
            }
        }
        return keep;
    }

    private static double use(NodeSummary node, ClusterFacts cluster) {
        long requested = cluster.cache()
                .node(node.name())
                .map(info -> info.requested().getOrDefault(Quantities.CPU, 0L))
                .orElse(0L);
        return requested / (1.0 + node.allocatable().getOrDefault(Quantities.CPU, 0L));
    }
}
