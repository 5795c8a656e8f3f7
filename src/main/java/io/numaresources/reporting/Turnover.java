package io.numaresources.reporting;

import io.numaresources.admission.PodDemand;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import java.util.List;

/**
 * What happened on a node between two listings in which no pod was half admitted. The order of it is not known.
 *
 * @param steady what was held throughout
 * @param released what was held at first, and may have been freed at any point
 * @param unseen pods that the kubelet has rejected or ended before both listings could show them
 */
record Turnover(List<Holding> steady, List<Holding> released, List<Arrival> arrivals, List<PodFacts> unseen) {
    /** A pod that was admitted, and is listed now. */
    record Arrival(ListedPod entry, PodDemand demand) {}

    /** A pod that was rejected holds nothing by the time that the next one is admitted. */
    boolean hasUnknownHolders() {
        return unseen.stream().anyMatch(pod -> pod.refusal() == null);
    }

    boolean mayHaveFreedCpus() {
        return hasUnknownHolders()
                || released.stream().anyMatch(holding -> !holding.cpus().isEmpty());
    }
}
