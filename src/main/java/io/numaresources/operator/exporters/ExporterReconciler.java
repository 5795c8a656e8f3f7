package io.numaresources.operator.exporters;

import static io.numaresources.api.NUMAResourcesOperator.NAME;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import io.numaresources.health.Conditions;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.exporters.ExporterConditions;
import io.numaresources.health.exporters.ExporterPods;
import io.numaresources.health.exporters.ExporterProgress;
import io.numaresources.operator.cluster.Discovery;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.operator.cluster.OwnedObjects;
import io.numaresources.operator.cluster.StatusWriter;
import io.numaresources.operator.cluster.Trigger;
import io.numaresources.render.exporter.ExporterRenderContext;
import io.numaresources.render.exporter.ExporterStatus;
import io.numaresources.render.exporter.GroupPlan;
import io.numaresources.runtime.client.EventRecorder;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The reconciler of NUMAResourcesOperator, which keeps one exporter on each chosen node. All that it makes is owned, so
 * it has no finalizer.
 */
@ControllerConfiguration(name = "exporters", fieldManager = "numaresources-exporters")
@RateLimited(maxReconciliations = 3, within = 1, unit = TimeUnit.SECONDS)
public final class ExporterReconciler implements Reconciler<NUMAResourcesOperator> {

    /** Pods pass their deadline, and rejections end, with no event to say so. */
    private static final Duration RECHECK = Duration.ofSeconds(5);

    private static final int QUIET_RETRIES = 3;

    private final Installation installation;
    private final Discovery discovery;
    private final SchedulerCache cache;
    private final EventRecorder events;
    private final Clock clock;
    private final boolean otherImagesAllowed;
    private final Trigger<NUMAResourcesOperator> trigger = new Trigger<>(NAME);
    private final OwnedObjects<NUMAResourcesOperator> objects;
    private final StatusWriter<NUMAResourcesOperator> status;
    private final ExporterInformers informers;
    private final Set<String> misnamed = ConcurrentHashMap.newKeySet();
    private volatile FirstSeenTimes firstSeen = FirstSeenTimes.NONE;

    public ExporterReconciler(
            KubernetesClient client,
            Installation installation,
            Discovery discovery,
            SchedulerCache cache,
            EventRecorder events,
            Clock clock,
            boolean otherImagesAllowed) {
        this.installation = installation;
        this.discovery = discovery;
        this.cache = cache;
        this.events = events;
        this.clock = clock;
        this.otherImagesAllowed = otherImagesAllowed;
        objects = new OwnedObjects<>(installation.namespace(), NAME, trigger::fire);
        status = new StatusWriter<>(client.getKubernetesSerialization(), clock, StatusWriter.Share.MAIN, trigger::fire);
        informers = new ExporterInformers(objects, installation.namespace());
    }

    /** Asks for a pass, after a change that none of its own informers sees. */
    public void trigger() {
        trigger.fire();
    }

    @Override
    public List<EventSource<?, NUMAResourcesOperator>> prepareEventSources(
            EventSourceContext<NUMAResourcesOperator> context) {
        var sources = new ArrayList<>(informers.permanent(context));
        sources.add(trigger);
        return sources;
    }

    @Override
    public UpdateControl<NUMAResourcesOperator> reconcile(
            NUMAResourcesOperator resource, Context<NUMAResourcesOperator> context) {
        if (!resource.getMetadata().getName().equals(NAME)) {
            reportWrongName(resource);
            return UpdateControl.noUpdate();
        }
        NUMAResourcesOperatorSpec spec = requireNonNullElse(resource.getSpec(), NUMAResourcesOperatorSpec.EMPTY);
        Platform platform = discovery.platformFor(resource);
        informers.followOptionalApis(context, platform);
        var renderContext = new ExporterRenderContext(
                installation.namespace(),
                installation.image(),
                otherImagesAllowed,
                platform,
                cache.nodes(),
                ExporterInformers.pools(context));
        GroupPlan plan = GroupPlan.of(spec, renderContext);
        boolean paused = Names.isPaused(resource);

        var pass = new ExporterReconciliation(objects, context, renderContext, plan);
        if (!paused) {
            pass.apply(spec, node -> cache.node(node).map(NodeInfo::requested).orElse(Map.of()));
        }
        List<Pod> pods = context.getSecondaryResourcesAsStream(Pod.class).toList();
        firstSeen = ExporterPods.firstSeen(firstSeen, pods, clock.instant());
        pass.diagnose(pods, firstSeen, clock.instant());

        List<ExporterProgress> progress =
                pass.daemonSets().stream().map(ExporterProgress::of).toList();
        List<DegradedCause> problems = new ArrayList<>(plan.problems());
        problems.addAll(pass.problems());
        var conditions = new ExporterConditions(
                progress, problems, plan.notes(), plan.awaitsNodes(), ExporterStatus.pausedPools(plan), paused);
        status.write(context, ExporterStatus.of(plan, pass.daemonSets(), conditions.conditions(), renderContext))
                .forEach(changed -> announce(resource, changed));

        boolean calm = pass.problems().isEmpty() && progress.stream().allMatch(ExporterProgress::settled);
        return calm
                ? UpdateControl.noUpdate()
                : UpdateControl.<NUMAResourcesOperator>noUpdate().rescheduleAfter(RECHECK);
    }

    /** A pass that keeps failing must not leave a healthy status behind. */
    @Override
    public ErrorStatusUpdateControl<NUMAResourcesOperator> updateErrorStatus(
            NUMAResourcesOperator resource, Context<NUMAResourcesOperator> context, Exception e) {
        if (context.getRetryInfo()
                .filter(retry -> retry.getAttemptCount() >= QUIET_RETRIES)
                .isPresent()) {
            String cause = requireNonNullElse(e.getCause(), e).toString();
            status.write(context, ExporterStatus.failed(resource.getStatus(), cause))
                    .forEach(changed -> announce(resource, changed));
        }
        return ErrorStatusUpdateControl.defaultErrorProcessing();
    }

    private void announce(NUMAResourcesOperator resource, Condition condition) {
        if (Conditions.isTrue(condition) && !condition.getType().equals(Conditions.UPGRADEABLE)) {
            boolean warning = condition.getType().equals(Conditions.DEGRADED);
            events.record(resource, warning, condition.getReason(), condition.getMessage());
        }
    }

    /** Only an older CRD lets such an object in, and ours then rejects every write to its status. */
    private void reportWrongName(NUMAResourcesOperator resource) {
        if (misnamed.add(resource.getMetadata().getUid())) {
            events.record(
                    resource,
                    true,
                    "IncorrectNUMAResourcesOperatorResourceName",
                    "This object is ignored. Create it again with the name " + NAME + ".");
        }
    }
}
