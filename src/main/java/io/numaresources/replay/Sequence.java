package io.numaresources.replay;

import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.topology.Holding;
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
            @Nullable List<Holding> assigned,
            @Nullable List<Holding> onceRunning)
            implements Step {}
}
