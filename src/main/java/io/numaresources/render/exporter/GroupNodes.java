package io.numaresources.render.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.NodeGroup;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of one DaemonSet.
 *
 * @param sought what was looked for, as the end of "no Linux node ..."
 */
public record GroupNodes(
        String name, NodeLabelSelector nodes, @Nullable MachineConfigPool pool, String sought) {
    static final GroupNodes ALL = new GroupNodes("all", NodeLabelSelector.of(Map.of()), null, "exists");

    private static final String HOSTED_POOL = "hypershift.openshift.io/nodePool";
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final int MAX_NAME_LENGTH = 63;
    private static final Pattern NAME =
            Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");

    /** One for most groups, one for each pool that a selector matches, and none after an error. */
    static List<GroupNodes> of(NodeGroup group, ExporterRenderContext renderContext, Consumer<String> error) {
        long ways = Stream.of(group.machineConfigPoolSelector(), group.poolName(), group.nodeSelector())
                .filter(Objects::nonNull)
                .count();
        if (ways > 1) {
            error.accept("sets more than one of nodeSelector, poolName and machineConfigPoolSelector. Keep one.");
            return List.of();
        }
        if (group.machineConfigPoolSelector() != null) {
            return ofPools(group.machineConfigPoolSelector(), renderContext, error);
        }
        String name = group.poolName() != null ? group.poolName() : group.name();
        if (name != null
                && (name.length() > MAX_NAME_LENGTH || !NAME.matcher(name).matches())) {
            error.accept("has the name \"%s\". Use 1 to %d lower-case letters, digits, '-' and '.'."
                    .formatted(name, MAX_NAME_LENGTH));
            return List.of();
        }
        if (group.nodeSelector() != null) {
            NodeLabelSelector nodes = NodeLabelSelector.of(group.nodeSelector());
            return List.of(new GroupNodes(
                    name != null ? name : hashOf(nodes), nodes, null, "matches the nodeSelector " + nodes));
        }
        if (name == null) {
            error.accept("chooses no nodes. Set one of nodeSelector, poolName and machineConfigPoolSelector.");
            return List.of();
        }
        return ofPoolName(name, renderContext, error).stream().toList();
    }

    private static List<GroupNodes> ofPools(
            LabelSelector labels, ExporterRenderContext renderContext, Consumer<String> error) {
        NodeLabelSelector selector = NodeLabelSelector.of(labels);
        Optional<String> malformed = selector.malformed();
        if (malformed.isPresent()) {
            error.accept(
                    "has the expression \"%s\" in its machineConfigPoolSelector. Give a key, and In or NotIn with values, or Exists or DoesNotExist with none."
                            .formatted(malformed.get()));
            return List.of();
        }
        List<MachineConfigPool> pools = renderContext.pools().stream()
                .filter(pool -> selector.matches(pool.metadata().getLabels()))
                .sorted(Comparator.comparing(MachineConfigPool::name))
                .toList();
        if (pools.isEmpty()) {
            error.accept(
                    renderContext.platform().serves(MachineConfigPool.API_VERSION, MachineConfigPool.PLURAL)
                            ? "has the machineConfigPoolSelector %s, which matches no MachineConfigPool. Compare it with: oc get machineconfigpools --show-labels"
                                    .formatted(selector)
                            : "has the machineConfigPoolSelector %s, but this cluster has no MachineConfigPools. Use poolName or nodeSelector."
                                    .formatted(selector));
        }
        return pools.stream().flatMap(pool -> ofPool(pool, error).stream()).toList();
    }

    private static Optional<GroupNodes> ofPoolName(
            String name, ExporterRenderContext renderContext, Consumer<String> error) {
        Optional<MachineConfigPool> pool = renderContext.pools().stream()
                .filter(each -> each.name().equals(name))
                .findFirst();
        if (pool.isPresent()) {
            return ofPool(pool.get(), error);
        }
        NodeLabelSelector hosted = NodeLabelSelector.of(Map.of(HOSTED_POOL, name));
        return Optional.of(new GroupNodes(
                name,
                renderContext.linuxNodes(hosted).isEmpty() ? NodeLabelSelector.having(ROLE + name) : hosted,
                null,
                "is in a MachineConfigPool or hosted node pool of that name, or has the label " + ROLE + name));
    }

    private static Optional<GroupNodes> ofPool(MachineConfigPool pool, Consumer<String> error) {
        Optional<NodeLabelSelector> nodes = Optional.ofNullable(pool.spec())
                .map(MachineConfigPool.Spec::nodeSelector)
                .map(NodeLabelSelector::of)
                .filter(selector ->
                        selector.malformed().isEmpty() && !selector.waysOut().isEmpty());
        if (nodes.isEmpty()) {
            error.accept("chooses the MachineConfigPool %s, which has no usable spec.nodeSelector. Give the pool one."
                    .formatted(pool.name()));
        }
        return nodes.map(selector -> new GroupNodes(
                pool.name(), selector, pool, "matches the MachineConfigPool's nodeSelector " + selector));
    }

    /** Unlike a position in the list, this keeps its DaemonSet when groups are added or reordered. */
    private static String hashOf(NodeLabelSelector nodes) {
        return "nodes-"
                + UUID.nameUUIDFromBytes(nodes.labels().toString().getBytes(UTF_8))
                        .toString()
                        .substring(0, 8);
    }
}
