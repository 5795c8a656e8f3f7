package io.numaresources.operator.topology;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.autoscaling.AutoscalingCondition;
import io.numaresources.health.Conditions;
import io.numaresources.health.nodes.TopologyConditions;
import io.numaresources.operator.autoscaling.AutoscalerLoop;
import io.numaresources.operator.cluster.StatusWriter;
import io.numaresources.operator.cluster.Trigger;
import io.numaresources.runtime.client.EventRecorder;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The reconciler that writes the nodes' health into one singleton's status. Each kind has a controller for this alone, so
 * that the nodes' churn neither wakes nor delays a rollout.
 */
public final class TopologyStatusReconciler<P extends HasMetadata> {
    private static final String FIELD_MANAGER = "numaresources-topology";
    private static final int SECONDS_BETWEEN_WRITES = 2;

    /** The controller for NUMAResourcesOperator. */
    @ControllerConfiguration(name = "topology-of-operator", fieldManager = FIELD_MANAGER)
    @RateLimited(maxReconciliations = 1, within = SECONDS_BETWEEN_WRITES, unit = TimeUnit.SECONDS)
    public static final class OnOperator implements Reconciler<NUMAResourcesOperator> {
        private final TopologyStatusReconciler<NUMAResourcesOperator> summary;

        public OnOperator(KubernetesClient client, NodeHealthMonitor monitor, EventRecorder events, Clock clock) {
            summary = new TopologyStatusReconciler<>(NUMAResourcesOperator.NAME, client, monitor, events, clock);
        }

        @Override
        public List<EventSource<?, NUMAResourcesOperator>> prepareEventSources(
                EventSourceContext<NUMAResourcesOperator> context) {
            return List.of(summary.trigger);
        }

        @Override
        public UpdateControl<NUMAResourcesOperator> reconcile(
                NUMAResourcesOperator resource, Context<NUMAResourcesOperator> context) {
            return summary.write(resource, context, Optional.empty());
        }
    }

    /** The controller for NUMAResourcesScheduler. */
    @ControllerConfiguration(name = "topology-of-scheduler", fieldManager = FIELD_MANAGER)
    @RateLimited(maxReconciliations = 1, within = SECONDS_BETWEEN_WRITES, unit = TimeUnit.SECONDS)
    public static final class OnScheduler implements Reconciler<NUMAResourcesScheduler> {
        private final TopologyStatusReconciler<NUMAResourcesScheduler> summary;

        private final AutoscalerLoop autoscaling;

        public OnScheduler(
                KubernetesClient client,
                NodeHealthMonitor monitor,
                AutoscalerLoop autoscaling,
                EventRecorder events,
                Clock clock) {
            this.autoscaling = autoscaling;
            summary = new TopologyStatusReconciler<>(NUMAResourcesScheduler.NAME, client, monitor, events, clock);
            autoscaling.onConditionChanged(summary.trigger::fire);
        }

        @Override
        public List<EventSource<?, NUMAResourcesScheduler>> prepareEventSources(
                EventSourceContext<NUMAResourcesScheduler> context) {
            return List.of(summary.trigger);
        }

        @Override
        public UpdateControl<NUMAResourcesScheduler> reconcile(
                NUMAResourcesScheduler resource, Context<NUMAResourcesScheduler> context) {
            // The stored condition stands until this operator has one of its own.
            return summary.write(
                    resource,
                    context,
                    autoscaling
                            .condition()
                            .or(() -> Optional.ofNullable(resource.getStatus())
                                    .flatMap(status ->
                                            Conditions.find(status.conditions(), AutoscalingCondition.TYPE))));
        }
    }

    private final String name;
    private final NodeHealthMonitor monitor;
    private final EventRecorder events;
    private final Trigger<P> trigger;
    private final StatusWriter<P> status;

    private TopologyStatusReconciler(
            String name, KubernetesClient client, NodeHealthMonitor monitor, EventRecorder events, Clock clock) {
        this.name = name;
        this.monitor = monitor;
        this.events = events;
        trigger = new Trigger<>(name);
        status =
                new StatusWriter<>(client.getKubernetesSerialization(), clock, StatusWriter.Share.NODES, trigger::fire);
        monitor.onSummaryChanged(trigger::fire);
    }

    private UpdateControl<P> write(P resource, Context<P> context, Optional<Condition> further) {
        if (resource.getMetadata().getName().equals(name)) {
            monitor.summary().stream()
                    .map(summary -> new NodeHealthMonitor.Summary(
                            Stream.concat(summary.conditions().stream(), further.stream())
                                    .toList(),
                            summary.topology()))
                    .flatMap(summary -> status.write(context, summary).stream())
                    .filter(changed -> changed.getType().equals(AutoscalingCondition.TYPE)
                            ? AutoscalingCondition.deservesWarning(changed)
                            : TopologyConditions.deservesWarning(changed))
                    .forEach(changed -> events.record(resource, true, changed.getReason(), changed.getMessage()));
        }
        return UpdateControl.noUpdate();
    }
}
