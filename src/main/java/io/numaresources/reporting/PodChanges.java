package io.numaresources.reporting;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.report.ListedPod;
import java.util.List;

/**
 * What happened on a node between two listings in which no pod was half admitted. The order of it is not known.
 *
 * @param steady what was held throughout
 * @param released what was held at first, and may have been freed at any point
 * @param unseen pods that the kubelet has rejected or ended before both listings could show them
 */
record PodChanges(List<Allocation> steady, List<Allocation> released, List<NewPod> arrivals, List<PodInfo> unseen) {
    /** A pod that was admitted, and is listed now. */
    record NewPod(ListedPod entry, PodDemand demand) {}

    /** A pod that was rejected holds nothing by the time that the next one is admitted. */
    boolean hasUnknownHolders() {
        return unseen.stream().anyMatch(pod -> pod.rejection() == null);
    }

    boolean mayHaveFreedCpus() {
        return hasUnknownHolders()
                || released.stream().anyMatch(allocation -> !allocation.cpus().isEmpty());
    }
}
