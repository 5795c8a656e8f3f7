package io.numaresources.replay;

import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One line of a recording: a fresh node, and what its kubelet was asked.
 *
 * @param label where to find it in the file
 */
public record Sequence(String label, NodeState emptyNode, Map<String, Long> allocatable, List<Step> steps) {

    public sealed interface Step {}

    public record Delete(String name) implements Step {}

    /**
     * A pod that was sent to the kubelet, and its answer.
     *
     * @param reason empty if none was recorded
     * @param assigned by container, in the pod's order
     * @param onceRunning the same after the init containers have finished
     */
    public record Create(
            String name,
            PodDemand pod,
            boolean admitted,
            String reason,
            @Nullable List<Allocation> assigned,
            @Nullable List<Allocation> onceRunning)
            implements Step {}
}
