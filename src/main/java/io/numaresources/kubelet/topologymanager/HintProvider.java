package io.numaresources.kubelet.topologymanager;

import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.model.machine.Allocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the kubelet's managers of exclusive resources. It remembers what it has given the pod's containers.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/topology_manager.go">topology_manager.go</a>
 */
public interface HintProvider {

    /** Adds its hints, unless it does not care where the container or pod goes. */
    void offer(ContainerDemand demand, List<TopologyHints> offers);

    /** Frees what another pod held. The kubelet looks for such pods before every hint and every allocation. */
    void release(Allocation allocation);

    /** Fills in its part of the grant and returns null, or rejects. */
    @Nullable
    Rejected allocate(ContainerDemand container, MergedHint affinity, ContainerAssignment grant);
}
