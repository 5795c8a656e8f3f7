package io.numaresources.admission;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.topology.Machine;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that admission needs to know of a pod. Equal pods give equal values.
 *
 * @param containers in the order that the kubelet admits them
 * @param whole what the kubelet aligns at pod scope
 * @param requests the effective requests, overhead included, in the units of {@link Quantities}; {@code pods} is 1
 * @param podLevelBudget the pod-level resources of a Guaranteed pod, as if one container asked for them
 * @param unmodelled the pod's features that are judged conservatively
 */
public record PodDemand(
        List<ContainerDemand> containers,
        ContainerDemand whole,
        Map<String, Long> requests,
        boolean guaranteed,
        @Nullable ContainerDemand podLevelBudget,
        List<String> unmodelled) {

    public static final String DRA_CLAIMS = "DRA claims are not modelled";
    public static final String POD_LEVEL_RESOURCES = "pod-level resources are not modelled";
    public static final String RESIZE = "a resize under way is not modelled";

    public PodDemand {
        containers = List.copyOf(containers);
        requests = Map.copyOf(requests);
        unmodelled = List.copyOf(unmodelled);
    }

    /**
     * Also takes a manifest that the API server has not yet defaulted.
     *
     * @throws IllegalArgumentException if a quantity is malformed
     */
    public static PodDemand of(Pod pod) {
        return PodReader.read(pod);
    }

    /** Whether some node could align it. */
    public boolean needsAlignment() {
        return guaranteed || !whole.extended().isEmpty() || unmodelled.contains(DRA_CLAIMS);
    }

    public int mostCpusOfAContainer() {
        return containers.stream()
                .mapToInt(ContainerDemand::exclusiveCpus)
                .max()
                .orElse(0);
    }

    /** If not, only {@link NodeFit} can refuse it there. */
    public boolean holdsOn(Machine machine) {
        ContainerDemand asked = podLevelBudget == null ? whole : podLevelBudget;
        return (machine.policy().staticCpus() && asked.exclusiveCpus() > 0)
                || (machine.policy().staticMemory() && guaranteed)
                || (!asked.extended().isEmpty()
                        && machine.devices().stream()
                                .anyMatch(devices -> asked.extended().containsKey(devices.resource())));
    }
}
