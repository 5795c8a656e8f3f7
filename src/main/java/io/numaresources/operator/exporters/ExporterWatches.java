package io.numaresources.operator.exporters;

import static io.numaresources.api.NUMAResourcesOperator.NAME;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelector;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.GroupVersionKind;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.operator.cluster.TopologyDefinition;
import io.numaresources.operator.cluster.Watches;
import io.numaresources.render.exporter.ExporterAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What wakes the exporters' reconciler, and the caches that it reads. */
final class ExporterWatches {
    private static final String EXPORTERS = Names.EXPORTER_LABEL + "=" + Names.EXPORTER_LABEL_VALUE;
    private static final String POOLS = "pools";

    private final Cluster cluster;
    private boolean watchingPools;

    ExporterWatches(Cluster cluster) {
        this.cluster = cluster;
    }

    List<EventSource<?, NUMAResourcesOperator>> sources(EventSourceContext<NUMAResourcesOperator> context) {
        List<EventSource<?, NUMAResourcesOperator>> sources = new ArrayList<>();
        sources.add(Watches.nodes(context, cluster, NAME));
        sources.add(new InformerEventSource<>(
                Watches.configuration(context, cluster, NAME, Pod.class)
                        .withLabelSelector(EXPORTERS)
                        .withItemStore(new TransformingItemStore<>(ExporterWatches::pruned))
                        .build(),
                context));
        sources.add(Watches.owned(context, cluster, NAME, DaemonSet.class));
        sources.add(Watches.owned(context, cluster, NAME, ServiceAccount.class));
        sources.add(Watches.owned(context, cluster, NAME, Service.class));
        sources.add(Watches.owned(context, cluster, NAME, NetworkPolicy.class));
        sources.add(named(context, ClusterRole.class, ExporterAccess.ACCOUNT));
        sources.add(named(context, ClusterRoleBinding.class, ExporterAccess.ACCOUNT));
        sources.add(named(context, Namespace.class, cluster.namespace()));
        sources.add(named(context, CustomResourceDefinition.class, TopologyDefinition.NAME));
        if (ExporterAccess.hasPolicies(cluster.platform())) {
            sources.add(named(context, ValidatingAdmissionPolicy.class, ExporterAccess.POLICY));
            sources.add(named(context, ValidatingAdmissionPolicyBinding.class, ExporterAccess.POLICY));
        }
        return sources;
    }

    List<Node> nodes(Context<NUMAResourcesOperator> context) {
        return context.getSecondaryResourcesAsStream(Node.class).toList();
    }

    List<Pod> pods(Context<NUMAResourcesOperator> context) {
        return context.getSecondaryResourcesAsStream(Pod.class).toList();
    }

    /** Watches the pools for as long as their API is served. */
    synchronized List<MachineConfigPool> pools(Context<NUMAResourcesOperator> context, Platform platform) {
        var sources = context.eventSourceRetriever();
        if (!platform.serves(MachineConfigPool.API_VERSION, MachineConfigPool.PLURAL)) {
            if (watchingPools) {
                sources.dynamicallyDeRegisterEventSource(POOLS);
                watchingPools = false;
            }
            return List.of();
        }
        var configuration = InformerEventSourceConfiguration.from(
                        new GroupVersionKind(MachineConfigPool.API_VERSION, "MachineConfigPool"),
                        NUMAResourcesOperator.class)
                .withName(POOLS)
                .withWatchAllNamespaces()
                .withSecondaryToPrimaryMapper(_ -> Set.of(new ResourceID(NAME)))
                .build();
        watchingPools = true;
        var pools = (InformerEventSource<GenericKubernetesResource, NUMAResourcesOperator>)
                sources.dynamicallyRegisterEventSource(
                        new InformerEventSource<>(configuration, sources.eventSourceContextForDynamicRegistration()));
        return pools.list()
                .map(pool -> cluster.client().getKubernetesSerialization().convertValue(pool, MachineConfigPool.class))
                .toList();
    }

    private <R extends HasMetadata> EventSource<R, NUMAResourcesOperator> named(
            EventSourceContext<NUMAResourcesOperator> context, Class<R> kind, String name) {
        return new InformerEventSource<>(
                Watches.configuration(context, cluster, NAME, kind)
                        .withFieldSelector(new FieldSelector(new FieldSelector.Field("metadata.name", name)))
                        .build(),
                context);
    }

    private static Pod pruned(Pod pod) {
        return new PodBuilder()
                .withNewMetadataLike(pod.getMetadata())
                .withManagedFields()
                .withAnnotations(null)
                .endMetadata()
                .withNewSpec()
                .withNodeName(pod.getSpec().getNodeName())
                .endSpec()
                .withNewStatus()
                .withConditions(pod.getStatus().getConditions())
                .withContainerStatuses(pod.getStatus().getContainerStatuses())
                .endStatus()
                .build();
    }
}
