package io.numaresources.replay;

import io.numaresources.kubelet.NodeState;
import io.numaresources.model.machine.Allocation;
import io.numaresources.replay.Sequence.Create;
import java.util.List;
import java.util.Optional;

/**
 * One recorded decision, beside the model's.
 *
 * @param before the node as the steps so far have left it
 * @param held by each pod on it
 * @param byChance the verdict or its reason depends on a pick that the kubelet leaves to chance
 */
public record Decision(
        Create step,
        NodeState before,
        List<Allocation> held,
        NodeState after,
        boolean byChance,
        Optional<String> disagreement) {}
