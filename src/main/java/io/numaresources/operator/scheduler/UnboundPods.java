package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.runtime.client.ForwardingInformer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cache of the pods that have no node and a scheduling error. The periodic passes read it, and it wakes none, so
 * tenants cannot set the reconciler's pace. The SDK's own informer would stop the operator on a pod that it cannot read.
 */
final class UnboundPods extends AbstractEventSource<Void, NUMAResourcesScheduler> {
    private final KubernetesClient client;
    private final Map<String, Pod> pods = new ConcurrentHashMap<>();
    private volatile @Nullable ForwardingInformer<Pod> informer;

    UnboundPods(KubernetesClient client) {
        super(Void.class, "unbound-pods");
        this.client = client;
    }

    List<Pod> withErrors() {
        return List.copyOf(pods.values());
    }

    @Override
    public void start() {
        super.start();
        informer = ForwardingInformer.start(
                client.pods().inAnyNamespace().withField("spec.nodeName", "").withField("status.phase", "Pending"),
                Pod::new,
                this::put,
                gone -> pods.remove(key(gone)));
    }

    @Override
    public void stop() {
        ForwardingInformer<Pod> running = informer;
        if (running != null) {
            running.close();
        }
        super.stop();
    }

    @Override
    public Set<Void> getSecondaryResources(NUMAResourcesScheduler primary) {
        return Set.of();
    }

    private void put(Pod pod) {
        List<PodCondition> errors = Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "SchedulerError".equals(condition.getReason()))
                .toList();
        if (errors.isEmpty()) {
            pods.remove(key(pod.getMetadata()));
        } else {
            pods.put(key(pod.getMetadata()), pruned(pod, errors));
        }
    }

    private static Pod pruned(Pod pod, List<PodCondition> errors) {
        return new PodBuilder()
                .withNewMetadata()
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

    private static String key(ObjectMeta pod) {
        return pod.getNamespace() + "/" + pod.getName();
    }
}
