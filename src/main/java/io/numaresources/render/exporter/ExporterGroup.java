package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;

/**
 * A node group that can be rendered.
 *
 * @param yieldsTo earlier groups that share nodes with this one, and keep them
 * @param nodes those that are left to it now
 */
public record ExporterGroup(Membership membership, GroupSettings settings, List<Selector> yieldsTo, List<Node> nodes) {
    public static final String DAEMON_SET_PREFIX = "numaresourcesoperator-";

    public String name() {
        return membership.name();
    }

    public String daemonSetName() {
        return DAEMON_SET_PREFIX + name();
    }

    List<String> taintKeys() {
        return nodes.stream()
                .flatMap(node -> node.getSpec().getTaints().stream())
                .map(Taint::getKey)
                .distinct()
                .toList();
    }
}
