package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.numaresources.k8s.PodName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The pods that have no node and a scheduling error. The reconciler reads them at its next pass and none triggers one, so
 * tenants cannot set its pace.
 */
public final class UnboundPods {
    private final Map<PodName, Pod> pods = new ConcurrentHashMap<>();

    List<Pod> withErrors() {
        return List.copyOf(pods.values());
    }

    public void put(PodName name, Pod pod) {
        List<PodCondition> errors = Stream.ofNullable(pod.getStatus())
                .filter(status -> pod.getSpec().getNodeName() == null && "Pending".equals(status.getPhase()))
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "SchedulerError".equals(condition.getReason()))
                .toList();
        pods.compute(name, (_, _) -> errors.isEmpty() ? null : withOnly(errors, pod));
    }

    public void remove(PodName name) {
        pods.remove(name);
    }

    private static Pod withOnly(List<PodCondition> errors, Pod pod) {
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
}
