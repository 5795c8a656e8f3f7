package io.numaresources.whatif;

import io.numaresources.health.nodes.StrandedCapacity;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The shares of a cluster that are in use and {@link StrandedCapacity stranded}, as means over time. */
final class Usage {
    private final Sandbox cluster;
    private final List<String> resources;
    private final Map<String, double[]> byNode = new HashMap<>();

    /** For each resource what is requested, and then for each what is stranded. */
    private final double[] present;

    private final double[] sums;
    private final double[] allocatable;
    private double seconds;

    Usage(Sandbox cluster, List<String> resources, Collection<String> nodes) {
        this.cluster = cluster;
        this.resources = resources;
        present = new double[2 * resources.size()];
        sums = new double[present.length];
        allocatable = resources.stream()
                .mapToDouble(resource -> nodes.stream()
                        .flatMap(node -> cluster.cache.snapshot(node).facts().stream())
                        .mapToDouble(node -> node.allocatable().getOrDefault(resource, 0L))
                        .sum())
                .toArray();
        nodes.forEach(this::update);
    }

    void update(String name) {
        NodeInfo node = cluster.cache.node(name).orElseThrow();
        Map<String, Long> stranded = node.expected()
                .map(state -> StrandedCapacity.on(state).amounts())
                .orElse(Map.of());
        double[] own = byNode.computeIfAbsent(name, _ -> new double[present.length]);
        for (int i = 0; i < present.length; i++) {
            String resource = resources.get(i % resources.size());
            double amount = i < resources.size()
                    ? node.requested().getOrDefault(resource, 0L)
                    : stranded.getOrDefault(resource, 0L) * (resource.equals(Quantities.CPU) ? 1000.0 : 1);
            present[i] += amount - own[i];
            own[i] = amount;
        }
    }

    void pass(double elapsed) {
        seconds += elapsed;
        Arrays.setAll(sums, i -> sums[i] + present[i] * elapsed);
    }

    /** The pod's largest share of any of the cluster's resources. */
    double sizeOf(PodDemand pod) {
        return IntStream.range(0, allocatable.length)
                .mapToDouble(i ->
                        allocatable[i] == 0 ? 0 : pod.requests().getOrDefault(resources.get(i), 0L) / allocatable[i])
                .max()
                .orElse(0);
    }

    Map<String, Double> used() {
        return shares(0);
    }

    Map<String, Double> stranded() {
        return shares(resources.size());
    }

    private Map<String, Double> shares(int from) {
        var shares = new LinkedHashMap<String, Double>();
        for (int i = 0; i < allocatable.length; i++) {
            double mean = seconds > 0 ? sums[from + i] / seconds : present[from + i];
            shares.put(resources.get(i), allocatable[i] == 0 ? 0 : mean / allocatable[i]);
        }
        return shares;
    }
}
