package io.numaresources.operator.topology;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.health.TopologyConditions;
import io.numaresources.operator.cluster.Cluster;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Writes the surveyor's summary into one singleton's status. Each kind has a controller for this alone, so that the
 * nodes' churn neither wakes nor delays a rollout, and a missing report, which is no object, is still told of.
 */
final class TopologySummary {
    private static final String FIELD_MANAGER = "numaresources-topology";
    private static final int SECONDS_BETWEEN_WRITES = 2;

    @ControllerConfiguration(name = "topology-of-operator")
    @RateLimited(maxReconciliations = 1, within = SECONDS_BETWEEN_WRITES, unit = TimeUnit.SECONDS)
    static final class OnOperator implements Reconciler<NUMAResourcesOperator> {
        private final TopologySummary summary;

        OnOperator(Cluster cluster, Surveyor surveyor) {
            summary = new TopologySummary(cluster, surveyor, NUMAResourcesOperator.NAME);
        }

        @Override
        public List<EventSource<?, NUMAResourcesOperator>> prepareEventSources(
                EventSourceContext<NUMAResourcesOperator> context) {
            return summary.sources();
        }

        @Override
        public UpdateControl<NUMAResourcesOperator> reconcile(
                NUMAResourcesOperator resource, Context<NUMAResourcesOperator> context) {
            return summary.write(resource);
        }
    }

    @ControllerConfiguration(name = "topology-of-scheduler")
    @RateLimited(maxReconciliations = 1, within = SECONDS_BETWEEN_WRITES, unit = TimeUnit.SECONDS)
    static final class OnScheduler implements Reconciler<NUMAResourcesScheduler> {
        private final TopologySummary summary;

        OnScheduler(Cluster cluster, Surveyor surveyor) {
            summary = new TopologySummary(cluster, surveyor, NUMAResourcesScheduler.NAME);
        }

        @Override
        public List<EventSource<?, NUMAResourcesScheduler>> prepareEventSources(
                EventSourceContext<NUMAResourcesScheduler> context) {
            return summary.sources();
        }

        @Override
        public UpdateControl<NUMAResourcesScheduler> reconcile(
                NUMAResourcesScheduler resource, Context<NUMAResourcesScheduler> context) {
            return summary.write(resource);
        }
    }

    private final Cluster cluster;
    private final Surveyor surveyor;
    private final String name;

    private TopologySummary(Cluster cluster, Surveyor surveyor, String name) {
        this.cluster = cluster;
        this.surveyor = surveyor;
        this.name = name;
    }

    private <P extends HasMetadata> List<EventSource<?, P>> sources() {
        var source = new SurveySource<P>(surveyor);
        surveyor.onSummaryChanged(() -> source.wake(name));
        return List.of(source);
    }

    private <P extends HasMetadata> UpdateControl<P> write(P resource) {
        if (resource.getMetadata().getName().equals(name)) {
            surveyor.summary()
                    .map(summary -> cluster.status(FIELD_MANAGER).write(resource, summary))
                    .orElse(List.of())
                    .forEach(changed -> announce(resource, changed));
        }
        return UpdateControl.noUpdate();
    }

    private void announce(HasMetadata resource, Condition condition) {
        if (TopologyConditions.deservesWarning(condition)) {
            cluster.events().warning(resource, condition.getReason(), condition.getMessage());
        }
    }
}
