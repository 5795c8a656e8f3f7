package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.k8s.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One container's request for one resource, in the units of {@link Quantities}.
 *
 * @param index the container's, counting init containers first
 */
record ContainerRequest(int index, String container, String resource, long amount) {
    static List<ContainerRequest> allOf(Pod pod) {
        var all = new ArrayList<ContainerRequest>();
        List<Container> containers = containers(pod);
        for (int index = 0; index < containers.size(); index++) {
            ResourceRequirements resources = containers.get(index).getResources();
            var amounts = new TreeMap<String, Long>(Amounts.IN_ORDER);
            if (resources != null) {
                amounts.putAll(Quantities.amounts(resources.getLimits()));
                amounts.putAll(Quantities.amounts(resources.getRequests()));
            }
            for (var amount : amounts.entrySet()) {
                if (amount.getValue() > 0) {
                    all.add(new ContainerRequest(
                            index, containers.get(index).getName(), amount.getKey(), amount.getValue()));
                }
            }
        }
        return all;
    }

    /** A copy of the pod with other amounts. A limit that equalled its request follows it, which keeps the QoS class. */
    static Pod changed(Pod pod, Map<ContainerRequest, Long> amounts) {
        Pod copy = new PodBuilder(pod).build();
        List<Container> containers = containers(copy);
        amounts.forEach((request, amount) -> {
            ResourceRequirements resources = containers.get(request.index()).getResources();
            var quantity = new Quantity(Quantities.format(request.resource(), amount));
            resources.getRequests().put(request.resource(), quantity);
            resources
                    .getLimits()
                    .computeIfPresent(
                            request.resource(),
                            (name, limit) -> Quantities.amount(name, limit) == request.amount() ? quantity : limit);
        });
        return copy;
    }

    /** Amounts are tried in these steps, so that whole CPUs and whole pages stay whole. */
    long step() {
        if (resource.equals(Quantities.CPU)) {
            return amount % 1000 == 0 ? 1000 : 100;
        }
        if (Quantities.isHugePages(resource)) {
            return Math.max(1, Quantities.amount(resource, new Quantity(resource.substring("hugepages-".length()))));
        }
        return resource.contains("/") ? 1 : Amounts.MEBIBYTE;
    }

    /** Memory is raised by whole gibibytes. */
    long raisingStep() {
        return resource.equals(Quantities.MEMORY) ? Amounts.MEBIBYTE << 10 : step();
    }

    boolean isDevice() {
        return Quantities.isExtended(resource);
    }

    boolean isWholeCpus() {
        return resource.equals(Quantities.CPU) && amount % 1000 == 0;
    }

    private static List<Container> containers(Pod pod) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .toList();
    }
}
