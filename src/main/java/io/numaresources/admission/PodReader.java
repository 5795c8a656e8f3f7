package io.numaresources.admission;

import static io.numaresources.admission.Quantities.CPU;
import static io.numaresources.admission.Quantities.MEMORY;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.admission.ContainerDemand.Kind;
import io.numaresources.topology.CpuSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a pod into a {@link PodDemand}. */
final class PodReader {
    private PodReader() {}

    /** Requests and limits, with a missing request defaulted to its limit. */
    private record Resources(Map<String, Long> requests, Map<String, Long> limits, boolean fractionalBytes) {
        static Resources of(@Nullable ResourceRequirements given) {
            var requirements = Objects.requireNonNullElseGet(given, ResourceRequirements::new);
            Map<String, Quantity> requests = new HashMap<>(orEmpty(requirements.getLimits()));
            requests.putAll(orEmpty(requirements.getRequests()));
            return new Resources(
                    Quantities.amounts(requests),
                    Quantities.amounts(requirements.getLimits()),
                    requests.entrySet().stream()
                            .anyMatch(request -> Quantities.isMemory(request.getKey())
                                    && !Quantities.isWhole(request.getKey(), request.getValue())));
        }

        boolean guaranteed() {
            return Stream.of(CPU, MEMORY)
                    .allMatch(resource -> limits.getOrDefault(resource, 0L) > 0
                            && Objects.equals(limits.get(resource), requests.get(resource)));
        }
    }

    /** @param occupied the larger of what the spec asks and what the kubelet has granted */
    private record Member(String name, Kind kind, Resources resources, Map<String, Long> occupied, boolean resizing) {}

    static PodDemand read(Pod pod) {
        PodSpec spec = Objects.requireNonNullElseGet(pod.getSpec(), PodSpec::new);
        List<Member> members = members(spec, Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new));
        var peak = new Peak();
        members.forEach(member -> peak.add(member.kind(), member.occupied()));
        Map<String, Long> requests = peak.amounts();

        Resources podLevel = podLevel(spec.getResources(), requests);
        boolean hasPodLevel = !podLevel.requests().isEmpty();
        boolean guaranteed = hasPodLevel
                ? podLevel.guaranteed()
                : !members.isEmpty()
                        && members.stream()
                                .allMatch(member -> member.resources().guaranteed());
        // The CPU and memory managers of 1.34 pass over a pod that has pod-level resources.
        List<ContainerDemand> containers = members.stream()
                .map(member -> demand(
                        member.name(),
                        member.kind(),
                        member.occupied(),
                        guaranteed && !hasPodLevel,
                        member.resources().fractionalBytes()))
                .toList();
        requests.putAll(podLevel.requests());
        ContainerDemand budget = guaranteed && hasPodLevel ? demand("", Kind.APP, requests, true, false) : null;
        Quantities.amounts(spec.getOverhead()).forEach((name, amount) -> requests.merge(name, amount, Quantities::sum));
        requests.put(Quantities.PODS, 1L);

        var unmodelled = new ArrayList<String>();
        if (!orEmpty(spec.getResourceClaims()).isEmpty()) {
            unmodelled.add(PodDemand.DRA_CLAIMS);
        }
        if (hasPodLevel) {
            unmodelled.add(PodDemand.POD_LEVEL_RESOURCES);
        }
        if (members.stream().anyMatch(Member::resizing)) {
            unmodelled.add(PodDemand.RESIZE);
        }
        return new PodDemand(containers, whole(containers), requests, guaranteed, budget, unmodelled);
    }

    private static List<Member> members(PodSpec spec, PodStatus status) {
        var members = new ArrayList<Member>();
        for (Container container : orEmpty(spec.getInitContainers())) {
            Kind kind = "Always".equals(container.getRestartPolicy()) ? Kind.SIDECAR : Kind.INIT;
            members.add(member(container, kind, orEmpty(status.getInitContainerStatuses())));
        }
        for (Container container : orEmpty(spec.getContainers())) {
            members.add(member(container, Kind.APP, orEmpty(status.getContainerStatuses())));
        }
        return members;
    }

    private static Member member(Container container, Kind kind, List<ContainerStatus> statuses) {
        String name = Objects.requireNonNullElse(container.getName(), "");
        Resources resources = Resources.of(container.getResources());
        var occupied = new HashMap<>(resources.requests());
        boolean resizing = false;
        for (ContainerStatus status : statuses) {
            if (name.equals(status.getName())) {
                Map<String, Long> granted = Quantities.amounts(status.getAllocatedResources());
                for (String resource : List.of(CPU, MEMORY)) {
                    Long amount = granted.get(resource);
                    if (amount != null && !amount.equals(occupied.getOrDefault(resource, 0L))) {
                        resizing = true;
                        occupied.merge(resource, amount, Math::max);
                    }
                }
            }
        }
        return new Member(name, kind, resources, occupied, resizing);
    }

    /** A missing pod-level request defaults to the containers' if they have one, and only then to the limit. */
    private static Resources podLevel(@Nullable ResourceRequirements given, Map<String, Long> ofContainers) {
        Resources resources = Resources.of(given);
        if (given == null) {
            return resources;
        }
        var requests = new HashMap<>(resources.requests());
        requests.replaceAll((resource, amount) ->
                orEmpty(given.getRequests()).containsKey(resource) || Quantities.isHugePages(resource)
                        ? amount
                        : ofContainers.getOrDefault(resource, amount));
        return new Resources(requests, resources.limits(), false);
    }

    private static ContainerDemand demand(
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
        var peak = new Peak();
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

    private static <T> Map<String, T> orEmpty(@Nullable Map<String, T> map) {
        return map == null ? Map.of() : map;
    }
}
