package io.numaresources.operator.topology;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Announcements;
import io.numaresources.health.Announcements.Announcement;
import io.numaresources.health.Announcements.Urgency;
import io.numaresources.health.Fault;
import io.numaresources.health.NodeHealth;
import io.numaresources.health.Restart;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.operator.cluster.TopologyDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tells in Events what is new about a report's node. A report belongs to its exporter, and is never written. */
@ControllerConfiguration(
        name = "topology",
        informer = @Informer(itemStore = TopologyReconciler.IdentitiesOnly.class, informerListLimit = 500))
public final class TopologyReconciler implements Reconciler<NodeResourceTopology> {
    /** The ledger already holds what the reports say. */
    public static final class IdentitiesOnly extends TransformingItemStore<NodeResourceTopology> {
        public IdentitiesOnly() {
            super(report -> {
                var identity = new NodeResourceTopology();
                identity.getMetadata().setUid(report.getMetadata().getUid());
                return identity;
            });
        }
    }

    private final Cluster cluster;
    private final Surveyor surveyor;
    private final Map<String, NodeHealth> told = new ConcurrentHashMap<>();

    // Apart, so that a flood of warnings cannot crowd out a closed node.
    private final EventBudget urgent = new EventBudget();
    private final EventBudget routine = new EventBudget();

    private TopologyReconciler(Cluster cluster, Surveyor surveyor) {
        this.cluster = cluster;
        this.surveyor = surveyor;
    }

    /** This reconciler, and those that put the sum of its verdicts into the status of the other two kinds. */
    public static List<Reconciler<?>> withStatusWriters(Cluster cluster) {
        var surveyor = new Surveyor(cluster);
        List<Reconciler<?>> all = new ArrayList<>(List.of(
                new TopologySummary.OnOperator(cluster, surveyor), new TopologySummary.OnScheduler(cluster, surveyor)));
        // The SDK does not start without its kind, and then nobody could say that another CRD is in the way.
        if (TopologyDefinition.served(cluster.platform())) {
            all.add(new TopologyReconciler(cluster, surveyor));
        }
        return all;
    }

    @Override
    public List<EventSource<?, NodeResourceTopology>> prepareEventSources(
            EventSourceContext<NodeResourceTopology> context) {
        var source = new SurveySource<NodeResourceTopology>(surveyor);
        surveyor.onNodesChanged(names -> names.forEach(name -> {
            if (surveyor.node(name).isPresent()) {
                source.wake(name);
            } else {
                told.remove(name);
            }
        }));
        return List.of(source);
    }

    @Override
    public UpdateControl<NodeResourceTopology> reconcile(
            NodeResourceTopology report, Context<NodeResourceTopology> context) {
        surveyor.node(report.getMetadata().getName())
                .filter(node -> node.state() != NodeHealth.State.Pending)
                // A first report gets here before the survey has seen it.
                .filter(node -> !node.has(Fault.ReportMissing))
                .ifPresent(node -> Announcements.between(told.put(node.name(), node), node)
                        .forEach(news -> send(news, subject(news, node, report))));
        return UpdateControl.noUpdate();
    }

    /** What is past the budget is dropped; status and metrics still count it. */
    private void send(Announcement news, HasMetadata subject) {
        if (!(news.urgency() == Urgency.URGENT ? urgent : routine)
                .take(cluster.clock().instant())) {
            return;
        }
        if (news.urgency() == Urgency.NORMAL) {
            cluster.events().normal(subject, news.reason(), news.message());
        } else {
            cluster.events().warning(subject, news.reason(), news.message());
        }
    }

    private static HasMetadata subject(Announcement news, NodeHealth node, NodeResourceTopology report) {
        Restart.Victim victim = news.pod();
        if (victim != null) {
            return new PodBuilder()
                    .withNewMetadata()
                    .withNamespace(victim.pod().namespace())
                    .withName(victim.pod().name())
                    .withUid(victim.uid())
                    .endMetadata()
                    .build();
        }
        return node.uid().isEmpty()
                ? report
                : new NodeBuilder()
                        .withNewMetadata()
                        .withName(node.name())
                        .withUid(node.uid())
                        .endMetadata()
                        .build();
    }
}
