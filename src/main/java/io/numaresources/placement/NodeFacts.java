package io.numaresources.placement;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeSystemInfo;
import io.fabric8.kubernetes.api.model.Taint;
import io.numaresources.admission.Quantities;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The little that placement needs of a Node. A heartbeat changes none of it. */
public record NodeFacts(
        String name,
        String uid,
        String bootId,
        String kubeletVersion,
        Map<String, String> labels,
        List<Taint> taints,
        Map<String, Long> capacity,
        Map<String, Long> allocatable) {

    public static NodeFacts of(Node node) {
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        NodeSystemInfo system = Objects.requireNonNullElseGet(status.getNodeInfo(), NodeSystemInfo::new);
        return new NodeFacts(
                node.getMetadata().getName(),
                Objects.requireNonNullElse(node.getMetadata().getUid(), ""),
                Objects.requireNonNullElse(system.getBootID(), ""),
                Objects.requireNonNullElse(system.getKubeletVersion(), ""),
                Map.copyOf(node.getMetadata().getLabels()),
                node.getSpec() == null ? List.of() : List.copyOf(node.getSpec().getTaints()),
                Quantities.amounts(status.getCapacity()),
                Quantities.amounts(status.getAllocatable()));
    }
}
