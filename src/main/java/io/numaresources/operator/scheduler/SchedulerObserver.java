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
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.operator.cluster.Discovery;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerRenderContext;
import io.numaresources.rollout.DiagnosticSource;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.checks.SchedulerLeaderStatus;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reader of what a pass of the scheduler's reconciler decides on. */
final class SchedulerObserver {
    private final Installation installation;
    private final Discovery discovery;
    private final SchedulerCache cache;
    private final UnboundPods unboundPods;
    private final Clock clock;
    private volatile FirstSeenTimes firstSeen = FirstSeenTimes.NONE;

    SchedulerObserver(
            Installation installation,
            Discovery discovery,
            SchedulerCache cache,
            UnboundPods unboundPods,
            Clock clock) {
        this.installation = installation;
        this.discovery = discovery;
        this.cache = cache;
        this.unboundPods = unboundPods;
        this.clock = clock;
    }

    /** Reads the scheduler's own objects from the informers' caches, or from the server if {@code fresh}. */
    ObservedState observe(Context<NUMAResourcesScheduler> context, DiagnosticSource diagnostics, boolean fresh) {
        NUMAResourcesScheduler resource = context.getPrimaryResource();
        var renderContext = new SchedulerRenderContext(
                installation.namespace(), installation.image(), discovery.platformFor(resource));
        Deployment deployment =
                list(context, Deployment.class, fresh).stream().findFirst().orElse(null);
        List<Job> jobs = list(context, Job.class, fresh);
        List<Lease> leases = list(context, Lease.class, fresh);
        List<Pod> pods = list(context, Pod.class, fresh);
        Instant now = clock.instant();
        firstSeen = SchedulerLeaderStatus.firstSeen(firstSeen, leases, pods, now);
        return new ObservedState(
                resource,
                renderContext,
                now,
                deployment,
                pods,
                unboundPods.withErrors(),
                jobs,
                list(context, ConfigMap.class, fresh),
                leases,
                firstSeen,
                cache.nodes(),
                fresh && deployment == null ? rival(context.getClient(), resource) : null,
                diagnostics);
    }

    private <T extends HasMetadata> List<T> list(
            Context<NUMAResourcesScheduler> context, Class<T> kind, boolean fresh) {
        if (!fresh) {
            return context.getSecondaryResourcesAsStream(kind)
                    .sorted(Comparator.comparing(object -> object.getMetadata().getName()))
                    .toList();
        }
        var all = context.getClient().resources(kind).inNamespace(installation.namespace());
        var ours = kind == Deployment.class
                ? all.withField("metadata.name", SchedulerNames.SCHEDULER)
                : kind == Lease.class ? all : all.withLabelSelector(SchedulerNames.ALL_PODS);
        return ours.list().getItems();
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
