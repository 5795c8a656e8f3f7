package io.numaresources.operator.exporters;

import static io.numaresources.operator.cluster.OwnedObjects.MANAGED;
import static io.numaresources.operator.cluster.OwnedObjects.labelled;
import static io.numaresources.operator.cluster.OwnedObjects.named;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.GroupVersionKind;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import io.numaresources.operator.cluster.OwnedObjects;
import io.numaresources.render.exporter.ExporterPermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The informers of the exporters' reconciler. Those on optional APIs run for as long as their API is served. */
final class ExporterInformers {
    private static final GroupVersionKind POOLS =
            new GroupVersionKind(MachineConfigPool.API_VERSION, "MachineConfigPool");
    private static final GroupVersionKind MONITORS = new GroupVersionKind("monitoring.coreos.com/v1", "ServiceMonitor");
    private static final GroupVersionKind CONSTRAINTS =
            new GroupVersionKind("security.openshift.io/v1", "SecurityContextConstraints");

    private final OwnedObjects<NUMAResourcesOperator> objects;
    private final String namespace;

    ExporterInformers(OwnedObjects<NUMAResourcesOperator> objects, String namespace) {
        this.objects = objects;
        this.namespace = namespace;
    }

    List<EventSource<?, NUMAResourcesOperator>> permanent(EventSourceContext<NUMAResourcesOperator> context) {
        return List.of(
                objects.watch(
                        context,
                        Pod.class,
                        pods -> pods.withLabelSelector(Names.EXPORTER_LABEL + "=" + Names.EXPORTER_LABEL_VALUE)
                                .withItemStore(new TransformingItemStore<>(ExporterInformers::statusOnly))),
                // An earlier operator's objects of these three kinds lack our label.
                objects.watch(context, DaemonSet.class, UnaryOperator.identity()),
                objects.watch(context, Role.class, UnaryOperator.identity()),
                objects.watch(context, RoleBinding.class, UnaryOperator.identity()),
                objects.watch(context, ServiceAccount.class, labelled(MANAGED)),
                objects.watch(context, Service.class, labelled(MANAGED)),
                objects.watch(context, NetworkPolicy.class, labelled(MANAGED)),
                objects.watch(context, ClusterRole.class, named(ExporterPermissions.ACCOUNT)),
                objects.watch(context, ClusterRoleBinding.class, named(ExporterPermissions.ACCOUNT)),
                objects.watch(context, Namespace.class, named(namespace)));
    }

    void followOptionalApis(Context<NUMAResourcesOperator> pass, Platform platform) {
        var context = pass.eventSourceRetriever().eventSourceContextForDynamicRegistration();
        Optional<String> policies = ExporterPermissions.policyVersion(platform);
        objects.follow(
                pass,
                "ValidatingAdmissionPolicy",
                policies,
                () -> objects.watch(context, ValidatingAdmissionPolicy.class, named(ExporterPermissions.POLICY)));
        objects.follow(
                pass,
                "ValidatingAdmissionPolicyBinding",
                policies,
                () -> objects.watch(
                        context, ValidatingAdmissionPolicyBinding.class, named(ExporterPermissions.POLICY)));
        objects.follow(
                pass,
                POOLS.getKind(),
                platform.versionOf(MachineConfigPool.PLURAL, POOLS.apiVersion()),
                () -> objects.watch(context, POOLS, false, UnaryOperator.identity()));
        objects.follow(
                pass,
                MONITORS.getKind(),
                platform.versionOf("servicemonitors", MONITORS.apiVersion()),
                () -> objects.watch(context, MONITORS, true, labelled(MANAGED)));
        objects.follow(
                pass,
                CONSTRAINTS.getKind(),
                platform.versionOf("securitycontextconstraints", CONSTRAINTS.apiVersion()),
                () -> objects.watch(context, CONSTRAINTS, false, named(ExporterPermissions.CONSTRAINTS)));
    }

    static List<MachineConfigPool> pools(Context<NUMAResourcesOperator> pass) {
        return pass.getSecondaryResourcesAsStream(GenericKubernetesResource.class)
                .filter(object -> POOLS.getKind().equals(object.getKind()))
                .sorted(Comparator.comparing(pool -> pool.getMetadata().getName()))
                .map(pool -> pass.getClient().getKubernetesSerialization().convertValue(pool, MachineConfigPool.class))
                .toList();
    }

    /** There is an exporter pod for each node, so the cache keeps only what tells why one is not ready. */
    private static Pod statusOnly(Pod pod) {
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
