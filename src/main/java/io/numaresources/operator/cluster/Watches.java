package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import java.util.Optional;
import java.util.Set;

/** Event sources that wake the reconciler of a singleton. */
public final class Watches {
    private static final long PAGE = 500;

    private Watches() {}

    /** Objects that the {@link Applier} made. Removing its label counts as deleting them. */
    public static <R extends HasMetadata, P extends HasMetadata> InformerEventSource<R, P> owned(
            EventSourceContext<P> context, Cluster cluster, String primaryName, Class<R> kind) {
        return labelled(context, cluster, primaryName, kind, Applier.MANAGED_BY + "=" + Applier.MANAGER);
    }

    public static <R extends HasMetadata, P extends HasMetadata> InformerEventSource<R, P> labelled(
            EventSourceContext<P> context, Cluster cluster, String primaryName, Class<R> kind, String labelSelector) {
        return new InformerEventSource<>(
                configuration(context, cluster, primaryName, kind)
                        .withLabelSelector(labelSelector)
                        .build(),
                context);
    }

    /** Nodes, cached with only their labels, spec, readiness, kubelet version and port. Other changes wake nobody. */
    public static <P extends HasMetadata> InformerEventSource<Node, P> nodes(
            EventSourceContext<P> context, Cluster cluster, String primaryName) {
        return new InformerEventSource<>(
                configuration(context, cluster, primaryName, Node.class)
                        .withItemStore(new TransformingItemStore<>(Watches::pruned))
                        .withOnUpdateFilter((next, old) -> !pruned(next).equals(pruned(old)))
                        .build(),
                context);
    }

    /** A start for other sources: objects of one kind, in our namespace if the kind has namespaces. */
    public static <R extends HasMetadata> InformerEventSourceConfiguration.Builder<R> configuration(
            EventSourceContext<?> context, Cluster cluster, String primaryName, Class<R> kind) {
        var builder = InformerEventSourceConfiguration.from(kind, context.getPrimaryResourceClass())
                .withSecondaryToPrimaryMapper(_ -> Set.of(new ResourceID(primaryName)))
                .withInformerListLimit(PAGE);
        return Namespaced.class.isAssignableFrom(kind)
                ? builder.withNamespaces(cluster.namespace())
                : builder.withWatchAllNamespaces();
    }

    private static Node pruned(Node node) {
        var status = new NodeBuilder()
                .withNewMetadata()
                .withName(node.getMetadata().getName())
                .withUid(node.getMetadata().getUid())
                .withLabels(node.getMetadata().getLabels())
                .endMetadata()
                .withSpec(node.getSpec())
                .withNewStatus();
        if (node.getStatus() != null) {
            status.withDaemonEndpoints(node.getStatus().getDaemonEndpoints());
            Optional.ofNullable(node.getStatus().getNodeInfo())
                    .ifPresent(info -> status.withNewNodeInfo()
                            .withKubeletVersion(info.getKubeletVersion())
                            .endNodeInfo());
            node.getStatus().getConditions().stream()
                    .filter(condition -> "Ready".equals(condition.getType()))
                    .forEach(ready -> status.addNewCondition()
                            .withType("Ready")
                            .withStatus(ready.getStatus())
                            .endCondition());
        }
        return status.endStatus().build();
    }
}
