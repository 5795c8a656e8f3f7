package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelector;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.TransformingItemStore;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.operator.cluster.Watches;
import java.util.List;
import java.util.stream.Stream;

/** A cache of the pods that have no node, with only their scheduler and its last error. */
final class UnboundPods {
    private UnboundPods() {}

    /** It wakes no pass, so that tenants cannot set the reconciler's pace. The periodic passes read it. */
    static InformerEventSource<Pod, NUMAResourcesScheduler> source(
            EventSourceContext<NUMAResourcesScheduler> context, Cluster cluster) {
        return new InformerEventSource<>(
                Watches.configuration(context, cluster, NUMAResourcesScheduler.NAME, Pod.class)
                        .withName("unbound-pods")
                        .withWatchAllNamespaces()
                        .withFieldSelector(new FieldSelector(
                                new FieldSelector.Field("spec.nodeName", ""),
                                new FieldSelector.Field("status.phase", "Pending")))
                        .withItemStore(new TransformingItemStore<>(UnboundPods::pruned))
                        .withGenericFilter(_ -> false)
                        .build(),
                context);
    }

    private static Pod pruned(Pod pod) {
        List<PodCondition> errors = Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "SchedulerError".equals(condition.getReason()))
                .toList();
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(pod.getMetadata().getNamespace())
                .withName(pod.getMetadata().getName())
                .withUid(pod.getMetadata().getUid())
                .withResourceVersion(pod.getMetadata().getResourceVersion())
                .withCreationTimestamp(pod.getMetadata().getCreationTimestamp())
                .withDeletionTimestamp(pod.getMetadata().getDeletionTimestamp())
                .endMetadata()
                .withNewSpec()
                .withSchedulerName(pod.getSpec().getSchedulerName())
                .endSpec()
                .withNewStatus()
                .withConditions(errors)
                .endStatus()
                .build();
    }
}
