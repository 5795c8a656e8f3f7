package io.numaresources.kubelet.pod;

import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.k8s.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests and limits of a container or a pod, with the defaults that the API server fills in. */
record ResourceAmounts(Map<String, Long> requests, Map<String, Long> limits, boolean fractionalBytes) {
    /** A missing request defaults to its limit. */
    static ResourceAmounts of(@Nullable ResourceRequirements given) {
        var requirements = Objects.requireNonNullElseGet(given, ResourceRequirements::new);
        Map<String, Quantity> requests = new HashMap<>(orEmpty(requirements.getLimits()));
        requests.putAll(orEmpty(requirements.getRequests()));
        return new ResourceAmounts(
                Quantities.amounts(requests),
                Quantities.amounts(requirements.getLimits()),
                requests.entrySet().stream()
                        .anyMatch(request -> Quantities.isMemory(request.getKey())
                                && !Quantities.isWhole(request.getKey(), request.getValue())));
    }

    /** A missing pod-level request defaults to the containers' if they have one, and only then to the limit. */
    static ResourceAmounts ofPod(@Nullable ResourceRequirements given, Map<String, Long> ofContainers) {
        ResourceAmounts own = of(given);
        if (given == null || own.requests.isEmpty()) {
            return own;
        }
        var requests = new HashMap<>(own.requests);
        ofContainers.forEach((resource, amount) -> {
            if (Quantities.isHugePages(resource)) {
                requests.putIfAbsent(resource, amount);
            } else if (List.of(CPU, MEMORY).contains(resource)
                    && !own.limits.isEmpty()
                    && !orEmpty(given.getRequests()).containsKey(resource)) {
                requests.put(resource, amount);
            }
        });
        return new ResourceAmounts(requests, own.limits, own.fractionalBytes);
    }

    boolean guaranteed() {
        return Stream.of(CPU, MEMORY)
                .allMatch(resource -> limits.getOrDefault(resource, 0L) > 0
                        && Objects.equals(limits.get(resource), requests.get(resource)));
    }

    private static Map<String, Quantity> orEmpty(@Nullable Map<String, Quantity> map) {
        return map == null ? Map.of() : map;
    }
}
