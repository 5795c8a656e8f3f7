package io.numaresources.autoscaling;

import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeFilter;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PodConstraints;
import io.numaresources.whatif.ClusterFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A pod that waits only for a zone. An autoscaler adds no node for it, as some node has enough in all.
 *
 * @param misleading the nodes that have enough in all and still turn it away
 * @param instanceTypes those of which an empty node would take it; empty if such a node has no type
 * @param nodeIsComing whether a new node that may take it has joined, and is not open yet
 */
public record ZoneShortage(
        Applicant pod, List<NodeSummary> misleading, Set<String> instanceTypes, boolean nodeIsComing) {
    static final String INSTANCE_TYPE = "node.kubernetes.io/instance-type";

    /** How long a node may take from joining to being open. Cluster Autoscaler gives up on one after as long. */
    private static final Duration STARTING = Duration.ofMinutes(15);

    /** Empty if the pod fits, if an autoscaler sees for itself that it does not, or if no new node would help. */
    static Optional<ZoneShortage> of(
            Applicant pod, List<NodeSummary> nodes, ClusterFacts cluster, NodeFilter nodeFilter) {
        SchedulerCache cache = cluster.cache();
        Instant now = cluster.now();
        Function<NodeSummary, Optional<String>> objections = cluster.objectionsTo(pod);
        var misleading = new ArrayList<NodeSummary>();
        var pool = new HashMap<List<Object>, NodeSummary>();
        boolean coming = false;
        boolean forZones = false;
        for (NodeSummary node : nodes) {
            NodeInfo info = cache.node(node.name()).orElse(null);
            PodConstraints rules = pod.constraints();
            if (info == null
                    || !NodeMatching.selects(rules.nodeSelector(), rules.nodeTerms(), node.name(), node.labels())) {
                continue;
            }
            boolean allowed = cluster.nodeRules().objection(pod, node).isEmpty();
            // A placeholder has no rules about other pods, so it must name the nodes that those close.
            boolean barred = allowed && objections.apply(node).isPresent();
            FilterResult fit = nodeFilter.fit(pod.pod(), node.name(), now);
            boolean noRoom = fit.lacksRoom();
            boolean unmanaged = fit instanceof FilterResult.Waits waits
                    && waits.reason().equals(NodeUnavailable.Kind.Unmanaged.name());
            boolean byTotals = NodeResourcesFit.fits(
                    NodeResourcesFit.left(node.allocatable(), info.requested()),
                    pod.pod().demand());
            boolean young = node.created().plus(STARTING).isAfter(now);
            if (allowed && !barred && fit instanceof FilterResult.Fits) {
                return Optional.empty();
            }
            coming |= young && byTotals && !noRoom && !barred && (allowed ? !unmanaged : isStarting(node));
            if (allowed && byTotals) {
                misleading.add(node);
                forZones |= noRoom && !barred;
            }
            if (allowed && noRoom) {
                pool.putIfAbsent(List.of(node.labels().getOrDefault(INSTANCE_TYPE, ""), kindOf(info)), node);
            }
        }
        Set<String> types = !forZones
                ? Set.of()
                : pool.values().stream()
                        .filter(node -> takesOnceEmpty(pod.pod(), node, cache, nodeFilter, now))
                        .map(node -> node.labels().getOrDefault(INSTANCE_TYPE, ""))
                        .collect(Collectors.toSet());
        return types.isEmpty()
                ? Optional.empty()
                : Optional.of(new ZoneShortage(pod, misleading, types.contains("") ? Set.of() : types, coming));
    }

    private static boolean isStarting(NodeSummary node) {
        return node.taints().stream()
                .anyMatch(taint -> !NodeMatching.isCordon(taint)
                        && (NodeMatching.isTransient(taint)
                                || String.valueOf(taint.getKey())
                                        .matches(".*(uninitialized|unregistered|not-ready|startup-taint).*")));
    }

    /** Equal for nodes that differ at most in a little memory, so that one stands for a pool. */
    private static Object kindOf(NodeInfo node) {
        var totals = new HashMap<>(node.inputs().node().allocatable());
        totals.replaceAll((resource, amount) ->
                Quantities.isMemory(resource) || resource.equals(Quantities.EPHEMERAL_STORAGE) ? amount >> 30 : amount);
        return List.of(
                totals,
                node.expected()
                        .map(state -> List.of(
                                state.machine().policy(),
                                state.machine().zones().size())));
    }

    private static boolean takesOnceEmpty(
            PodInfo pod, NodeSummary node, SchedulerCache cache, NodeFilter nodeFilter, Instant now) {
        NodeSnapshot snapshot = cache.snapshot(node.name());
        Set<String> gone = snapshot.pods().stream()
                .filter(other -> other.isMovable() || !other.isLive())
                .map(PodInfo::uid)
                .collect(Collectors.toSet());
        return nodeFilter.fitTogether(List.of(pod), snapshot, gone::contains, true, now) instanceof FilterResult.Fits;
    }

    ZoneShortage of(Applicant like) {
        return new ZoneShortage(like, misleading, instanceTypes, nodeIsComing);
    }
}
