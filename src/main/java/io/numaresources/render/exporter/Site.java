package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.Platform;
import io.numaresources.placement.NodeFacts;
import java.util.List;

/**
 * What rendering knows beside the spec.
 *
 * @param image the operator's own
 * @param otherImagesAllowed whether the operator's administrator lets spec.imageSpec replace it
 */
public record Site(
        String namespace,
        String image,
        boolean otherImagesAllowed,
        Platform platform,
        List<NodeFacts> nodes,
        List<MachineConfigPool> pools) {

    List<NodeFacts> linuxNodes(Selector selector) {
        return nodes.stream()
                .filter(node -> ExporterDaemonSet.LINUX.matches(node.labels()) && selector.matches(node.labels()))
                .toList();
    }

    ObjectMeta named(String name) {
        return new ObjectMetaBuilder().withNamespace(namespace).withName(name).build();
    }
}
