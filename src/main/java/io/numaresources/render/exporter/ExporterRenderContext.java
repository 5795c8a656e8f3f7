package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.Platform;
import io.numaresources.k8s.NodeSummary;
import java.util.List;

/**
 * The inputs of the exporters' rendering beside the spec.
 *
 * @param image the operator's own
 * @param otherImagesAllowed whether the operator's administrator lets spec.imageSpec replace it
 */
public record ExporterRenderContext(
        String namespace,
        String image,
        boolean otherImagesAllowed,
        Platform platform,
        List<NodeSummary> nodes,
        List<MachineConfigPool> pools) {

    List<NodeSummary> linuxNodes(NodeLabelSelector selector) {
        return nodes.stream()
                .filter(node -> ExporterDaemonSet.LINUX.matches(node.labels()) && selector.matches(node.labels()))
                .toList();
    }

    ObjectMeta named(String name) {
        return new ObjectMetaBuilder().withNamespace(namespace).withName(name).build();
    }
}
