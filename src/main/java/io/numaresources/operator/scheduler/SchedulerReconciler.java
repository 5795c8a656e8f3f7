package io.numaresources.operator.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.health.Conditions;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.operator.cluster.Watches;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.FailedPass;
import io.numaresources.rollout.Plan;
import io.numaresources.rollout.Planner;
import io.numaresources.rollout.Step;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Observes, lets the planner decide, applies, and reports. Owner references clean up after a deletion. */
public final class SchedulerReconciler implements Reconciler<NUMAResourcesScheduler> {
    private static final String FIELD_MANAGER = "numaresources-scheduler";
    private static final List<Class<? extends HasMetadata>> REPAIRED = List.of(
            ServiceAccount.class,
            ClusterRole.class,
            ClusterRoleBinding.class,
            Role.class,
            RoleBinding.class,
            NetworkPolicy.class,
            ConfigMap.class,
            Deployment.class,
            PodDisruptionBudget.class,
            Job.class);

    private final Cluster cluster;
    private final SchedulerObserver observer;
    private final UnboundPods unboundPods;
    private final RolloutMetrics metrics;
    private final Set<String> misnamed = ConcurrentHashMap.newKeySet();
    private Supplier<List<Node>> nodes = List::of;

    public SchedulerReconciler(Cluster cluster) {
        this.cluster = cluster;
        observer = new SchedulerObserver(cluster);
        unboundPods = new UnboundPods(cluster.client());
        metrics = new RolloutMetrics(cluster.metrics());
    }

    @Override
    public List<EventSource<?, NUMAResourcesScheduler>> prepareEventSources(
            EventSourceContext<NUMAResourcesScheduler> context) {
        String name = NUMAResourcesScheduler.NAME;
        var nodeSource = Watches.nodes(context, cluster, name);
        nodes = () -> nodeSource.list().toList();
        metrics.showWhile(() -> context.getPrimaryCache().list().findAny().isPresent());

        List<EventSource<?, NUMAResourcesScheduler>> sources = new ArrayList<>(List.of(nodeSource, unboundPods));
        REPAIRED.forEach(kind -> sources.add(Watches.labelled(context, cluster, name, kind, SchedulerNames.ALL_PODS)));
        sources.add(Watches.labelled(context, cluster, name, Pod.class, SchedulerNames.ALL_PODS));
        sources.add(new InformerEventSource<>(
                Watches.configuration(context, cluster, name, Lease.class)
                        .withOnUpdateFilter((next, old) -> !holder(next).equals(holder(old)))
                        .build(),
                context));
        return sources;
    }

    @Override
    public UpdateControl<NUMAResourcesScheduler> reconcile(
            NUMAResourcesScheduler cached, Context<NUMAResourcesScheduler> context) {
        if (!cached.getMetadata().getName().equals(NUMAResourcesScheduler.NAME)) {
            // Left from an older CRD. Ours refuses every write to it, so only an Event can tell.
            if (misnamed.add(cached.getMetadata().getUid())) {
                record(cached, true, Step.MISNAMED.reason(), Step.MISNAMED.message());
            }
            return UpdateControl.noUpdate();
        }
        // The rollout's state is in status, and the cache may predate our last write to it.
        NUMAResourcesScheduler resource = cluster.client().resource(cached).get();
        if (resource == null || resource.isMarkedForDeletion()) {
            return UpdateControl.noUpdate();
        }
        Plan plan = plan(resource);
        try {
            apply(resource, plan);
        } catch (KubernetesClientException e) {
            if (isRefusal(e)) {
                report(
                        resource,
                        plan.steps(),
                        FailedPass.refused(plan.status(), e.getStatus().getMessage()));
            }
            throw e;
        }
        report(resource, plan.steps(), plan.status());
        return UpdateControl.<NUMAResourcesScheduler>noUpdate().rescheduleAfter(plan.again());
    }

    private Plan plan(NUMAResourcesScheduler resource) {
        try {
            return Planner.plan(observer.observe(resource, nodes.get(), unboundPods.withErrors()));
        } catch (RuntimeException e) {
            // Without this, a fault that every pass meets would show only in the log.
            if (!(e instanceof KubernetesClientException failure) || isRefusal(failure)) {
                report(resource, List.of(), FailedPass.undecided(resource.getStatus(), e));
            }
            throw e;
        }
    }

    private void apply(NUMAResourcesScheduler resource, Plan plan) {
        for (HasMetadata object : plan.objects()) {
            if (object instanceof Job || object instanceof Lease) {
                cluster.applier().createIfAbsent(resource, object);
            } else {
                cluster.applier().apply(resource, object);
            }
        }
        plan.obsolete().forEach(cluster.applier()::delete);
    }

    private void report(NUMAResourcesScheduler resource, List<Step> steps, SchedulerStatus status) {
        List<Condition> changed = cluster.status(FIELD_MANAGER).write(resource, status);
        metrics.show(requireNonNull(status.conditions()));
        for (Step step : steps) {
            metrics.count(step);
            record(resource, step.warning(), step.reason(), step.message());
        }
        changed.stream()
                .filter(condition -> condition.getType().equals(Conditions.DEGRADED) && Conditions.isTrue(condition))
                .filter(_ -> steps.stream().noneMatch(Step::warning))
                .forEach(degraded -> record(resource, true, degraded.getReason(), degraded.getMessage()));
    }

    private void record(NUMAResourcesScheduler resource, boolean warning, String reason, String message) {
        if (warning) {
            cluster.events().warning(resource, reason, message);
        } else {
            cluster.events().normal(resource, reason, message);
        }
    }

    /** A conflict or a vanished object only means that someone else wrote first. */
    private static boolean isRefusal(KubernetesClientException e) {
        return e.getStatus() != null
                && e.getCode() != HttpURLConnection.HTTP_CONFLICT
                && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND;
    }

    private static String holder(Lease lease) {
        return lease.getSpec() == null ? "" : requireNonNullElse(lease.getSpec().getHolderIdentity(), "");
    }
}
