package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.health.Onsets;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.Site;
import io.numaresources.rollout.Leadership;
import io.numaresources.rollout.Observed;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a pass decides on. */
final class SchedulerObserver {
    private final Cluster cluster;
    private final KubernetesClient client;

    private volatile Onsets onsets = Onsets.NONE;

    SchedulerObserver(Cluster cluster) {
        this.cluster = cluster;
        this.client = cluster.client();
    }

    /**
     * These few small objects come from the server. Separate caches could show a lease newer than its pod, or a
     * rollout's step without the objects of the step before.
     */
    Observed observe(NUMAResourcesScheduler resource, List<Node> nodes, List<Pod> unboundPods) {
        String namespace = cluster.namespace();
        Site site = new Site(namespace, cluster.image(), cluster.platform());
        Deployment deployment = client.apps()
                .deployments()
                .inNamespace(namespace)
                .withName(SchedulerNames.SCHEDULER)
                .get();
        List<Job> jobs = labelled(Job.class);
        List<Lease> leases = client.leases().inNamespace(namespace).list().getItems();
        List<Pod> pods = labelled(Pod.class);
        Instant now = cluster.clock().instant();
        onsets = Leadership.onsets(onsets, leases, pods, now);
        return new Observed(
                resource,
                site,
                now,
                deployment,
                pods,
                unboundPods,
                jobs,
                labelled(ConfigMap.class),
                leases,
                onsets,
                nodes,
                deployment == null ? rival(resource) : null,
                new ClusterEvidence(client));
    }

    private <T extends HasMetadata> List<T> labelled(Class<T> kind) {
        return client.resources(kind)
                .inNamespace(cluster.namespace())
                .withLabelSelector(SchedulerNames.ALL_PODS)
                .list()
                .getItems();
    }

    private @Nullable ObjectName rival(NUMAResourcesScheduler resource) {
        return client
                .apps()
                .deployments()
                .inAnyNamespace()
                .withField("metadata.name", SchedulerNames.SCHEDULER)
                .list()
                .getItems()
                .stream()
                .filter(other -> !other.getMetadata().getNamespace().equals(cluster.namespace()))
                // Only an owner tells it from a namesake, which anyone could make to hold us up.
                .filter(other ->
                        other.hasOwnerReferenceFor(resource) && other.getSpec().getReplicas() > 0)
                .map(other -> new ObjectName(
                        other.getMetadata().getNamespace(), other.getMetadata().getName()))
                .findFirst()
                .orElse(null);
    }
}
