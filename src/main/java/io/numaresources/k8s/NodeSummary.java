package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.DaemonEndpoint;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeDaemonEndpoints;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The fields of a Node that we read. A heartbeat changes none of them. */
public record NodeSummary(
        String name,
        String uid,
        String bootId,
        String kubeletVersion,
        Map<String, String> labels,
        List<Taint> taints,
        Map<String, Long> capacity,
        Map<String, Long> allocatable,
        int kubeletPort,
        Instant created) {
    public static final int DEFAULT_KUBELET_PORT = 10250;

    private static final Taint CORDON = new Taint("NoSchedule", "node.kubernetes.io/unschedulable", null, null);

    public static NodeSummary of(Node node) {
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        NodeSystemInfo system = Objects.requireNonNullElseGet(status.getNodeInfo(), NodeSystemInfo::new);
        return new NodeSummary(
                node.getMetadata().getName(),
                Objects.requireNonNullElse(node.getMetadata().getUid(), ""),
                Objects.requireNonNullElse(system.getBootID(), ""),
                Objects.requireNonNullElse(system.getKubeletVersion(), ""),
                Map.copyOf(node.getMetadata().getLabels()),
                taints(Objects.requireNonNullElseGet(node.getSpec(), NodeSpec::new)),
                Quantities.amounts(status.getCapacity()),
                Quantities.amounts(status.getAllocatable()),
                Optional.ofNullable(status.getDaemonEndpoints())
                        .map(NodeDaemonEndpoints::getKubeletEndpoint)
                        .map(DaemonEndpoint::getPort)
                        .filter(port -> port > 0 && port <= 0xffff)
                        .orElse(DEFAULT_KUBELET_PORT),
                Optional.ofNullable(node.getMetadata().getCreationTimestamp())
                        .map(Timestamps::parse)
                        .orElse(Instant.EPOCH));
    }

    /** A cordon counts as its taint, which a controller adds only a moment later. */
    private static List<Taint> taints(NodeSpec spec) {
        var taints = new ArrayList<>(spec.getTaints());
        if (Boolean.TRUE.equals(spec.getUnschedulable())
                && taints.stream().noneMatch(taint -> CORDON.getKey().equals(taint.getKey()))) {
            taints.add(CORDON);
        }
        return List.copyOf(taints);
    }
}
