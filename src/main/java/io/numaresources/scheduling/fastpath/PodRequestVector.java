package io.numaresources.scheduling.fastpath;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** A pod's demand as plain tables, worked out once to be held against the {@link ZoneCapacity} of many nodes. */
public final class PodRequestVector {
    private final PodDemand demand;

    /** What the pod would hold exclusively; every amount below is in this order. */
    final String[] resources;

    final long[][] byContainer;
    final long[] whole;

    /** As if no container reused what an init container had. */
    final long[] sum;

    final ResourceVector requests;
    final boolean hasInit;

    /** Nothing about the pod is unmodelled or odd. */
    final boolean plain;

    public PodRequestVector(PodDemand demand) {
        this.demand = demand;
        List<ContainerDemand> containers = demand.containers();
        var names = new TreeSet<String>();
        boolean odd = !demand.unmodelled().isEmpty() || demand.podLevel() != null;
        for (ContainerDemand container : containers) {
            if (container.exclusiveCpus() > 0) {
                names.add(Quantities.CPU);
            }
            names.addAll(container.pinnedMemory().keySet());
            names.addAll(container.extended().keySet());
            odd |= container.fractionalBytes()
                    || (demand.guaranteed() && container.pinnedMemory().isEmpty())
                    || container.pinnedMemory().containsValue(0L)
                    || container.extended().containsValue(0L);
        }
        resources = names.stream().map(String::intern).toArray(String[]::new);
        byContainer = containers.stream().map(this::amounts).toArray(long[][]::new);
        whole = amounts(demand.whole());
        sum = new long[resources.length];
        for (long[] amounts : byContainer) {
            Arrays.setAll(sum, resource -> Quantities.sum(sum[resource], amounts[resource]));
        }
        hasInit = containers.stream().anyMatch(ContainerDemand::runsToCompletion);
        requests = new ResourceVector(demand.requests());
        plain = !odd;
    }

    public PodDemand demand() {
        return demand;
    }

    /** Whole CPUs, bytes or devices. */
    public long amount(String resource) {
        return amount(whole, resource);
    }

    long amount(long[] amounts, String resource) {
        for (int i = 0; i < resources.length; i++) {
            if (resources[i].equals(resource)) {
                return amounts[i];
            }
        }
        return 0;
    }

    private long[] amounts(ContainerDemand container) {
        return Arrays.stream(resources)
                .mapToLong(resource -> resource.equals(Quantities.CPU)
                        ? container.exclusiveCpus()
                        : container.pinnedMemory().getOrDefault(resource, 0L)
                                + container.extended().getOrDefault(resource, 0L))
                .toArray();
    }
}
