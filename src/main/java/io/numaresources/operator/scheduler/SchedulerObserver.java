package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.health.Onsets;
import io.numaresources.operator.cluster.Discovery;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.Site;
import io.numaresources.rollout.Evidence;
import io.numaresources.rollout.Leadership;
import io.numaresources.rollout.Observed;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reader of what a pass of the scheduler's reconciler decides on. */
final class SchedulerObserver {
    private final Installation installation;
    private final Discovery discovery;
    private final ClusterLedger cache;
    private final UnboundPods unboundPods;
    private final Clock clock;
    private volatile Onsets onsets = Onsets.NONE;

    /** A way to list the scheduler's objects of one kind. */
    private interface Lister {
        <T extends HasMetadata> List<T> list(Class<T> kind);
    }

    SchedulerObserver(
            Installation installation, Discovery discovery, ClusterLedger cache, UnboundPods unboundPods, Clock clock) {
        this.installation = installation;
        this.discovery = discovery;
        this.cache = cache;
        this.unboundPods = unboundPods;
        this.clock = clock;
    }

    Observed fromCaches(Context<NUMAResourcesScheduler> context, Evidence evidence) {
        return observe(context, evidence, new Lister() {
            @Override
            public <T extends HasMetadata> List<T> list(Class<T> kind) {
                return context.getSecondaryResourcesAsStream(kind)
                        .sorted(Comparator.comparing(
                                object -> object.getMetadata().getName()))
                        .toList();
            }
        });
    }

    Observed fromServer(Context<NUMAResourcesScheduler> context, Evidence evidence) {
        return observe(context, evidence, new Lister() {
            @Override
            public <T extends HasMetadata> List<T> list(Class<T> kind) {
                var all = context.getClient().resources(kind).inNamespace(installation.namespace());
                var ours = kind == Deployment.class
                        ? all.withField("metadata.name", SchedulerNames.SCHEDULER)
                        : kind == Lease.class ? all : all.withLabelSelector(SchedulerNames.ALL_PODS);
                return ours.list().getItems();
            }
        });
    }

    private Observed observe(Context<NUMAResourcesScheduler> context, Evidence evidence, Lister objects) {
        NUMAResourcesScheduler resource = context.getPrimaryResource();
        var site = new Site(installation.namespace(), installation.image(), discovery.platformFor(resource));
        Deployment deployment =
                objects.list(Deployment.class).stream().findFirst().orElse(null);
        List<Job> jobs = objects.list(Job.class);
        List<Lease> leases = objects.list(Lease.class);
        List<Pod> pods = objects.list(Pod.class);
        Instant now = clock.instant();
        onsets = Leadership.onsets(onsets, leases, pods, now);
        return new Observed(
                resource,
                site,
                now,
                deployment,
                pods,
                unboundPods.withErrors(),
                jobs,
                objects.list(ConfigMap.class),
                leases,
                onsets,
                cache.nodes(),
                deployment == null ? rival(context.getClient(), resource) : null,
                evidence);
    }

    private @Nullable ObjectName rival(KubernetesClient client, NUMAResourcesScheduler resource) {
        return client
                .apps()
                .deployments()
                .inAnyNamespace()
                .withField("metadata.name", SchedulerNames.SCHEDULER)
                .list()
                .getItems()
                .stream()
                .filter(other -> !other.getMetadata().getNamespace().equals(installation.namespace()))
                // Only an owner tells it from a namesake, which anyone could make to hold us up.
                .filter(other ->
                        other.hasOwnerReferenceFor(resource) && other.getSpec().getReplicas() > 0)
                .map(other -> new ObjectName(
                        other.getMetadata().getNamespace(), other.getMetadata().getName()))
                .findFirst()
                .orElse(null);
    }
}
