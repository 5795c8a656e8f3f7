package io.numaresources.operator.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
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
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.GroupVersionKind;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.health.Conditions;
import io.numaresources.k8s.Leases;
import io.numaresources.operator.cluster.Discovery;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.operator.cluster.OwnedObjects;
import io.numaresources.operator.cluster.StatusWriter;
import io.numaresources.operator.cluster.Trigger;
import io.numaresources.render.scheduler.SchedulerNamePolicy;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.RolloutPlan;
import io.numaresources.rollout.RolloutPlanner;
import io.numaresources.rollout.state.RolloutEvent;
import io.numaresources.rollout.status.FailedReconciliation;
import io.numaresources.runtime.client.EventRecorder;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The reconciler of NUMAResourcesScheduler: it observes, lets the planner decide, applies, and reports. Owner
 * references clean up after a deletion.
 */
@ControllerConfiguration(name = "scheduler", fieldManager = "numaresources-scheduler")
public final class SchedulerReconciler implements Reconciler<NUMAResourcesScheduler> {

    private static final List<Class<? extends HasMetadata>> LABELLED = List.of(
            ServiceAccount.class,
            ClusterRole.class,
            ClusterRoleBinding.class,
            Role.class,
            RoleBinding.class,
            NetworkPolicy.class,
            ConfigMap.class,
            PodDisruptionBudget.class,
            Job.class,
            Pod.class);

    private final EventRecorder events;
    private final Trigger<NUMAResourcesScheduler> trigger = new Trigger<>(NUMAResourcesScheduler.NAME);
    private final OwnedObjects<NUMAResourcesScheduler> objects;
    private final StatusWriter<NUMAResourcesScheduler> writer;
    private final SchedulerObserver observer;

    private final RolloutMetrics metrics;
    private final Set<String> misnamed = ConcurrentHashMap.newKeySet();

    public SchedulerReconciler(
            KubernetesClient client,
            Installation installation,
            Discovery discovery,
            SchedulerCache cache,
            UnboundPods unboundPods,
            EventRecorder events,
            Clock clock,
            MeterRegistry registry) {
        this.events = events;
        objects = new OwnedObjects<>(installation.namespace(), NUMAResourcesScheduler.NAME, trigger::fire);
        writer = new StatusWriter<>(client.getKubernetesSerialization(), clock, StatusWriter.Share.MAIN, trigger::fire);

        observer = new SchedulerObserver(installation, discovery, cache, unboundPods, clock);
        metrics = new RolloutMetrics(registry);
    }

    /** Asks for a pass, after a change that none of its own informers sees. */
    public void trigger() {
        trigger.fire();
    }

    @Override
    public List<EventSource<?, NUMAResourcesScheduler>> prepareEventSources(
            EventSourceContext<NUMAResourcesScheduler> context) {
        metrics.showWhile(() -> context.getPrimaryCache().list().findAny().isPresent());
        List<EventSource<?, NUMAResourcesScheduler>> sources = new ArrayList<>(List.of(trigger));
        LABELLED.forEach(
                kind -> sources.add(objects.watch(context, kind, OwnedObjects.labelled(SchedulerNames.ALL_PODS))));
        // An earlier operator's Deployment lacks our label.
        sources.add(objects.watch(context, Deployment.class, OwnedObjects.named(SchedulerNames.SCHEDULER)));
        sources.add(objects.watch(
                context,
                Lease.class,
                leases -> leases.withOnUpdateFilter(
                        (next, old) -> !Leases.holder(next.getSpec()).equals(Leases.holder(old.getSpec())))));
        return sources;
    }

    @Override
    public UpdateControl<NUMAResourcesScheduler> reconcile(
            NUMAResourcesScheduler resource, Context<NUMAResourcesScheduler> context) {
        if (!resource.getMetadata().getName().equals(NUMAResourcesScheduler.NAME)) {
            // Left from an older CRD. Ours rejects every write to it, so only an Event can tell.
            if (misnamed.add(resource.getMetadata().getUid())) {
                events.record(resource, true, RolloutEvent.MISNAMED.reason(), RolloutEvent.MISNAMED.message());
            }
            return UpdateControl.noUpdate();
        }
        RolloutPlan plan = plan(resource, context);
        try {
            plan.objects().stream()
                    .filter(not(SchedulerNamePolicy::includes))
                    .forEach(object -> objects.apply(context, object));
            plan.obsolete().forEach(object -> objects.delete(context, object));
        } catch (KubernetesClientException e) {
            if (isRejection(e)) {
                report(
                        context,
                        plan.steps(),
                        FailedReconciliation.rejected(
                                plan.status(), e.getStatus().getMessage()));
            }
            throw e;
        }
        report(context, plan.steps(), applyNamePolicy(context, plan));
        return UpdateControl.<NUMAResourcesScheduler>noUpdate().rescheduleAfter(plan.again());
    }

    /**
     * Plans from the caches, and trusts that plan only if it finds all settled. Separate caches can show a lease that is
     * newer than its pod, or a rollout's step without the objects of the step before, and nothing may be decided on that.
     */
    private RolloutPlan plan(NUMAResourcesScheduler resource, Context<NUMAResourcesScheduler> context) {
        var diagnostics = new ClusterDiagnostics(context.getClient());
        try {
            ObservedState observed = observer.observe(context, diagnostics, false);
            followPolicyApi(context, observed.renderContext().platform());
            RolloutPlan cached = RolloutPlanner.plan(observed);
            boolean settled = !cached.isRollingOut()
                    && !writer.wouldChange(resource, cached.status())
                    && cached.obsolete().stream()
                            .allMatch(object -> objects.cached(object).isEmpty());
            if (settled) {
                return cached;
            }
            // The rollout's state is in status, which another operator may have written a moment ago.
            if (!writer.isSameIn(
                    resource, context.getClient().resource(resource).require())) {
                throw new KubernetesClientException("the cache does not have the latest status yet");
            }
            return RolloutPlanner.plan(observer.observe(context, diagnostics, true));
        } catch (RuntimeException e) {
            // Without this, a fault that every pass meets would show only in the log.
            if (!(e instanceof KubernetesClientException failure) || isRejection(failure)) {
                report(context, List.of(), FailedReconciliation.undecided(resource.getStatus(), e));
            }
            throw e;
        }
    }

    /** Returns the status to report. A server that refuses the policy holds up nothing else. */
    private SchedulerStatus applyNamePolicy(Context<NUMAResourcesScheduler> context, RolloutPlan plan) {
        try {
            plan.objects().stream()
                    .filter(SchedulerNamePolicy::includes)
                    .forEach(object -> objects.apply(context, object));
            return plan.status();
        } catch (KubernetesClientException e) {
            if (!isRejection(e)) {
                throw e;
            }
            return FailedReconciliation.policyRefused(
                    plan.status(), e.getStatus().getMessage());
        }
    }

    private void followPolicyApi(Context<NUMAResourcesScheduler> pass, Platform platform) {
        var context = pass.eventSourceRetriever().eventSourceContextForDynamicRegistration();
        Optional<String> version = SchedulerNamePolicy.apiVersion(platform);
        for (String kind : SchedulerNamePolicy.KINDS) {
            objects.follow(
                    pass,
                    kind,
                    version,
                    () -> objects.watch(
                            context,
                            new GroupVersionKind(version.orElseThrow(), kind),
                            false,
                            OwnedObjects.named(SchedulerNamePolicy.NAME)));
        }
    }

    private void report(Context<NUMAResourcesScheduler> context, List<RolloutEvent> steps, SchedulerStatus status) {
        NUMAResourcesScheduler resource = context.getPrimaryResource();
        List<Condition> changed = writer.write(context, status);
        metrics.show(requireNonNull(status.conditions()));
        for (RolloutEvent step : steps) {
            metrics.count(step);
            events.record(resource, step.warning(), step.reason(), step.message());
        }
        changed.stream()
                .filter(condition -> condition.getType().equals(Conditions.DEGRADED) && Conditions.isTrue(condition))
                .filter(_ -> steps.stream().noneMatch(RolloutEvent::warning))
                .forEach(degraded -> events.record(resource, true, degraded.getReason(), degraded.getMessage()));
    }

    /** A conflict or a vanished object only means that someone else wrote first. */
    private static boolean isRejection(KubernetesClientException e) {
        return e.getStatus() != null
                && e.getCode() != HttpURLConnection.HTTP_CONFLICT
                && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND;
    }
}
