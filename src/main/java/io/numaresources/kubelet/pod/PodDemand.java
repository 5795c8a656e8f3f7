package io.numaresources.kubelet.pod;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.KubeletBehavior;
import io.numaresources.kubelet.KubeletRelease;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that admission needs to know of a pod. Equal pods give equal values.
 *
 * @param containers in the order that the kubelet admits them
 * @param whole what the kubelet aligns at pod scope
 * @param requests the effective requests, overhead included, in the units of {@link Quantities}; {@code pods} is 1
 * @param pinning how the CPU and memory managers take the pod
 * @param podLevel set if the pod has pod-level resources, so that what it holds depends on the node; see {@link #on}
 * @param unmodelled the pod's features that are judged conservatively
 */
public record PodDemand(
        List<ContainerDemand> containers,
        ContainerDemand whole,
        Map<String, Long> requests,
        boolean guaranteed,
        Pinning pinning,
        @Nullable PodLevel podLevel,
        List<String> unmodelled) {
    public static final String DRA_CLAIMS = "DRA claims are not modelled";
    public static final String RESIZE = "a resize under way is not modelled";

    public enum Pinning {
        NONE,
        /** Each container passes through the managers, even one that requests nothing of them. */
        BY_CONTAINER,
        /** The managers pin {@code whole} at once, and the containers divide it. */
        AS_A_POD
    }

    /** A pod with pod-level resources, as each kind of kubelet sees it. */
    public record PodLevel(PodDemand unpinned, PodDemand ignored, PodDemand byContainer, PodDemand asAPod) {}

    public PodDemand {
        containers = List.copyOf(containers);
        requests = Map.copyOf(requests);
        unmodelled = List.copyOf(unmodelled);
    }

    /**
     * Also takes a manifest that the API server has not yet defaulted.
     *
     * @throws IllegalArgumentException if a quantity is one that the API server would not accept
     */
    public static PodDemand of(Pod pod) {
        return PodReader.read(pod);
    }

    /** A Guaranteed pod of one container with these requests, in the units of {@link Quantities}. */
    public static PodDemand guaranteed(Map<String, Long> amounts) {
        ContainerDemand only = PodReader.demand("main", ContainerDemand.Kind.APP, amounts, true, false);
        var requests = new HashMap<>(amounts);
        requests.put(Quantities.PODS, 1L);
        return new PodDemand(List.of(only), only, requests, true, Pinning.BY_CONTAINER, null, List.of());
    }

    /** Whether some node could align it. */
    public boolean needsAlignment() {
        return guaranteed || !whole.extended().isEmpty() || hasDraClaims();
    }

    public boolean hasDraClaims() {
        return unmodelled.contains(DRA_CLAIMS);
    }

    /** The most that this machine's kubelet may pin for the pod. Admission takes the pod itself, not this. */
    public PodDemand on(Machine machine) {
        return podLevel == null
                ? this
                : under(
                        KubeletRelease.candidates(machine).getLast(),
                        machine.policy().alignment(),
                        machine.policy().scope());
    }

    public PodDemand under(KubeletBehavior behavior, Alignment alignment, Scope scope) {
        if (podLevel == null) {
            return this;
        }
        return switch (behavior.podLevelResources()) {
            case REJECTED, UNPINNED -> podLevel.unpinned();
            case IGNORED -> podLevel.ignored();
            case MANAGED ->
                alignment != Alignment.NONE && scope == Scope.POD ? podLevel.asAPod() : podLevel.byContainer();
        };
    }

    /** The pod once DRA serves these extended resources. A request for 0 stays with the device manager. */
    public PodDemand servedByDra(Set<String> resources) {
        var left = new HashMap<>(requests);
        left.keySet().removeAll(resources);
        return new PodDemand(
                containers.stream()
                        .map(container -> container.without(resources))
                        .toList(),
                whole.without(resources),
                left,
                guaranteed,
                pinning,
                podLevel == null
                        ? null
                        : new PodLevel(
                                podLevel.unpinned().servedByDra(resources),
                                podLevel.ignored().servedByDra(resources),
                                podLevel.byContainer().servedByDra(resources),
                                podLevel.asAPod().servedByDra(resources)),
                Stream.concat(unmodelled.stream(), Stream.of(DRA_CLAIMS))
                        .distinct()
                        .toList());
    }

    /** Whether it may hold more than the pod-resources API lists for it. */
    public boolean hidesResources() {
        return pinning == Pinning.AS_A_POD || containers.stream().anyMatch(ContainerDemand::runsToCompletion);
    }

    /** A sum over the containers that the kubelet lists, which init containers are not. */
    public long listedTotal(ToLongFunction<ContainerDemand> amount) {
        return containers.stream()
                .filter(container -> !container.runsToCompletion())
                .mapToLong(amount)
                .sum();
    }

    public int mostCpusOfAContainer() {
        return containers.stream()
                .mapToInt(ContainerDemand::exclusiveCpus)
                .max()
                .orElse(0);
    }

    /** If not, only {@link NodeResourcesFit} can reject it there. */
    public boolean holdsOn(Machine machine) {
        PodDemand asked = on(machine);
        Map<String, Long> extended = asked.whole.extended();
        return (machine.policy().staticCpus() && asked.whole.exclusiveCpus() > 0)
                || (machine.policy().staticMemory() && asked.pinning != Pinning.NONE && guaranteed)
                || (!extended.isEmpty()
                        && machine.devices().stream().anyMatch(devices -> extended.containsKey(devices.resource())));
    }
}
