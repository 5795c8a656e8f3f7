package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;

/** The classes of rejection. Their texts have no numbers, so that many nodes can share one. */
public enum RejectionCause {
    CPUS("no NUMA zone has enough free CPUs"),
    MEMORY("no NUMA zone has enough free memory"),
    HUGE_PAGES("no NUMA zone has enough free huge pages"),
    DEVICES("no NUMA zone has enough free devices"),
    SCATTERED("the free resources are in different NUMA zones"),
    UNEQUAL_WIDTHS("the pod's resources need different numbers of NUMA zones"),
    MEMORY_GROUP("memory is already pinned to other sets of NUMA zones"),
    WHOLE_CORES("the node hands out only whole cores"),
    FRACTIONAL_BYTES("the memory request is not a whole number of bytes"),
    PAGE_SIZE("a NUMA zone does not support the pod's huge page size"),
    POD_LEVEL_RESOURCES("the kubelet cannot serve the pod's pod-level resources"),
    NODE_FULL("the node has too little left in total"),
    UNMODELLED("the kubelet's verdict cannot be predicted");

    private final String summary;

    RejectionCause(String summary) {
        this.summary = summary;
    }

    public String summary() {
        return summary;
    }

    public static RejectionCause lackOf(String resource) {
        return switch (resource) {
            case Quantities.CPU -> CPUS;
            case Quantities.MEMORY -> MEMORY;
            default -> Quantities.isHugePages(resource) ? HUGE_PAGES : DEVICES;
        };
    }
}
