package io.numaresources.kubelet.pod;

import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.ContainerDemand.Kind;
import io.numaresources.kubelet.pod.PodDemand.Pinning;
import io.numaresources.model.machine.CpuSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The converter from a pod to its {@link PodDemand}.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/apis/core/v1/helper/qos/qos.go">qos.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/allocation/allocation_manager.go">allocation_manager.go</a>
 */
final class PodReader {
    /**
     * A container's amounts.
     *
     * @param allocated what the kubelet has granted, or else what the spec asks
     * @param counted what it takes of the node's totals, which includes a resize that may yet be granted
     */
    private record Member(
            String name, Kind kind, ResourceAmounts spec, Map<String, Long> allocated, Map<String, Long> counted) {}

    private final PodSpec spec;
    private final PodStatus status;
    private final boolean resizeInfeasible;
    private final List<Member> members = new ArrayList<>();
    private final Set<String> unmodelled = new LinkedHashSet<>();

    private PodReader(Pod pod) {
        spec = Objects.requireNonNullElseGet(pod.getSpec(), PodSpec::new);
        status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        resizeInfeasible = isResizeInfeasible(status);
        if (!orEmpty(spec.getResourceClaims()).isEmpty() || status.getExtendedResourceClaimStatus() != null) {
            unmodelled.add(PodDemand.DRA_CLAIMS);
        }
        for (Container container : orEmpty(spec.getInitContainers())) {
            Kind kind = "Always".equals(container.getRestartPolicy()) ? Kind.SIDECAR : Kind.INIT;
            members.add(member(container, kind, orEmpty(status.getInitContainerStatuses())));
        }
        for (Container container : orEmpty(spec.getContainers())) {
            members.add(member(container, Kind.APP, orEmpty(status.getContainerStatuses())));
        }
    }

    static PodDemand read(Pod pod) {
        return new PodReader(pod).read();
    }

    private PodDemand read() {
        var peak = new EffectiveRequests();
        members.forEach(member -> peak.add(member.kind(), member.counted()));
        Map<String, Long> requests = peak.amounts();
        ResourceAmounts podLevel = ResourceAmounts.ofPod(spec.getResources(), requests);
        Map<String, Quantity> granted = status.getAllocatedResources();
        Map<String, Long> budget =
                allocated(podLevel.requests(), granted == null || granted.isEmpty() ? null : granted);
        requests.putAll(counted(podLevel.requests(), budget));
        addOverhead(requests);
        boolean guaranteed = isGuaranteed(podLevel);
        PodDemand plain = view(addOverhead(peak.amounts()), guaranteed, _ -> guaranteed);
        if (podLevel.requests().isEmpty()) {
            return plain;
        }
        PodDemand unpinned = view(requests, false, _ -> false);
        PodDemand byContainer =
                view(requests, guaranteed, member -> guaranteed && member.spec().guaranteed());
        budget.values().removeIf(amount -> amount == 0);
        budget.putAll(unpinned.whole().extended());
        var asAPod = new PodDemand(
                byContainer.containers(),
                demand("", Kind.APP, budget, guaranteed, podLevel.fractionalBytes()),
                requests,
                guaranteed,
                Pinning.AS_A_POD,
                null,
                plain.unmodelled());
        return new PodDemand(
                unpinned.containers(),
                unpinned.whole(),
                requests,
                guaranteed,
                Pinning.NONE,
                new PodDemand.PodLevel(unpinned, plain, byContainer, asAPod),
                plain.unmodelled());
    }

    private Map<String, Long> addOverhead(Map<String, Long> requests) {
        Quantities.addTo(requests, asRead(Quantities.amounts(spec.getOverhead())));
        requests.put(Quantities.PODS, 1L);
        return requests;
    }

    /** The kubelet goes by the class in the status, which only a manifest lacks. */
    private boolean isGuaranteed(ResourceAmounts podLevel) {
        if (status.getQosClass() != null && !status.getQosClass().isEmpty()) {
            return status.getQosClass().equals("Guaranteed");
        }
        return podLevel.requests().isEmpty()
                ? !members.isEmpty()
                        && members.stream().allMatch(member -> member.spec().guaranteed())
                : podLevel.guaranteed();
    }

    private PodDemand view(Map<String, Long> requests, boolean guaranteed, Predicate<Member> pinned) {
        List<ContainerDemand> containers = members.stream()
                .map(member -> demand(
                        member.name(),
                        member.kind(),
                        member.allocated(),
                        pinned.test(member),
                        member.spec().fractionalBytes()))
                .toList();
        Pinning pinning = guaranteed ? Pinning.BY_CONTAINER : Pinning.NONE;
        return new PodDemand(
                containers, whole(containers), requests, guaranteed, pinning, null, List.copyOf(unmodelled));
    }

    private Member member(Container container, Kind kind, List<ContainerStatus> statuses) {
        String name = Objects.requireNonNullElse(container.getName(), "");
        ResourceAmounts own = ResourceAmounts.of(container.getResources());
        var asked = new HashMap<>(own.requests());
        if (status.getExtendedResourceClaimStatus() != null) {
            // The kubelet leaves these to DRA, in its device manager and in its totals.
            orEmpty(status.getExtendedResourceClaimStatus().getRequestMappings()).stream()
                    .filter(mapping -> name.equals(mapping.getContainerName()))
                    .forEach(mapping -> asked.remove(mapping.getResourceName()));
        }
        Map<String, Long> allocated = allocated(
                asked,
                statuses.stream()
                        .filter(found -> name.equals(found.getName()))
                        .filter(found -> found.getAllocatedResources() != null
                                && (!found.getAllocatedResources().isEmpty()
                                        || Boolean.TRUE.equals(found.getStarted())))
                        .findAny()
                        .map(ContainerStatus::getAllocatedResources)
                        .orElse(null));
        return new Member(name, kind, own, allocated, counted(asked, allocated));
    }

    /** Only CPUs and memory can be resized. The API server does not check a status for negative amounts. */
    private Map<String, Long> allocated(Map<String, Long> asked, @Nullable Map<String, Quantity> granted) {
        var allocated = new HashMap<>(asked);
        for (String resource : List.of(CPU, MEMORY)) {
            Quantity amount = granted == null ? null : granted.get(resource);
            if (amount != null
                    && asked.containsKey(resource)
                    && !amount.getAmount().startsWith("-")) {
                allocated.put(resource, Quantities.amount(resource, amount));
            } else if (amount == null && granted != null && resizeInfeasible) {
                // The resize added this request.
                allocated.remove(resource);
            }
        }
        return asRead(allocated);
    }

    /** The kubelet tries a deferred resize again, so its room is kept. It never grants an infeasible one. */
    private Map<String, Long> counted(Map<String, Long> asked, Map<String, Long> allocated) {
        Map<String, Long> counted = asRead(asked);
        if (resizeInfeasible || counted.equals(allocated)) {
            return allocated;
        }
        unmodelled.add(PodDemand.RESIZE);
        allocated.forEach((resource, amount) -> counted.merge(resource, amount, Math::max));
        return counted;
    }

    /** No node has room for an amount this large. A kubelet that runs the pod anyway has overflowed and read it as 0. */
    private Map<String, Long> asRead(Map<String, Long> amounts) {
        var read = new HashMap<>(amounts);
        if (spec.getNodeName() != null && !spec.getNodeName().isEmpty()) {
            read.replaceAll((_, amount) -> amount == Quantities.LARGEST ? 0 : amount);
        }
        return read;
    }

    /** The kubelet replaces the condition at the next resize, and leaves it as it is at any other change of the spec. */
    private static boolean isResizeInfeasible(PodStatus status) {
        return orEmpty(status.getConditions()).stream()
                .anyMatch(condition ->
                        "PodResizePending".equals(condition.getType()) && "Infeasible".equals(condition.getReason()));
    }

    static ContainerDemand demand(
            String name, Kind kind, Map<String, Long> requests, boolean pinned, boolean fractionalBytes) {
        long millicores = requests.getOrDefault(CPU, 0L);
        return new ContainerDemand(
                name,
                kind,
                pinned && millicores % 1000 == 0 ? cpuCount(millicores / 1000) : 0,
                pinned ? only(requests, Quantities::isMemory) : Map.of(),
                only(requests, Quantities::isExtended),
                pinned && fractionalBytes);
    }

    private static ContainerDemand whole(List<ContainerDemand> containers) {
        if (containers.size() == 1) {
            return containers.getFirst();
        }
        var peak = new EffectiveRequests();
        for (ContainerDemand container : containers) {
            peak.add(container.kind(), Map.of(CPU, (long) container.exclusiveCpus()));
            peak.add(container.kind(), container.pinnedMemory());
            peak.add(container.kind(), container.extended());
        }
        Map<String, Long> amounts = peak.amounts();
        // The memory manager overlooks a page size that only init containers or sidecars ask for.
        Predicate<String> pinnedByAnApp = resource -> containers.stream()
                .anyMatch(container ->
                        container.kind() == Kind.APP && container.pinnedMemory().containsKey(resource));
        return new ContainerDemand(
                "",
                Kind.APP,
                cpuCount(amounts.getOrDefault(CPU, 0L)),
                only(amounts, pinnedByAnApp),
                only(amounts, Quantities::isExtended),
                containers.stream().anyMatch(ContainerDemand::fractionalBytes));
    }

    private static int cpuCount(long cpus) {
        return (int) Math.min(cpus, 2L * CpuSet.MAX_CPUS);
    }

    private static Map<String, Long> only(Map<String, Long> amounts, Predicate<String> wanted) {
        var kept = new HashMap<>(amounts);
        kept.keySet().removeIf(wanted.negate());
        return kept;
    }

    private static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }
}
