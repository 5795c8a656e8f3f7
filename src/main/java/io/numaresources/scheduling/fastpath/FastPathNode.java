package io.numaresources.scheduling.fastpath;

import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeInputs;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.RestartSurvival;
import io.numaresources.scheduling.fastpath.ZoneCapacity.FastPathResult;
import io.numaresources.scheduling.scoring.NodeUtilization;
import io.numaresources.scheduling.scoring.Scorer;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A node whose verdicts depend on a pod's demand alone until it next changes, with the counts from which most pods are
 * scored without the full model.
 */
public final class FastPathNode {
    public final NodeSnapshot snapshot;
    public final NodeUtilization load;

    /** Null if the node is closed to some pods. */
    private final @Nullable ZoneCapacity room;

    private final NodeInfo info;
    private final Map<String, Long> left;

    private final boolean restartKills;
    private final int largestRunning;

    public FastPathNode(NodeSnapshot snapshot, NodeInfo info, Scorer scorer, Instant now) {
        this.snapshot = snapshot;
        this.info = info;
        load = scorer.load(info);
        NodeInputs inputs = info.inputs();
        room = info.unavailable(now).isEmpty() ? info.room() : null;
        left = NodeResourcesFit.left(inputs.node().allocatable(), info.requested());

        restartKills = info.expected()
                .filter(state -> RestartSurvival.isAffected(inputs, state))
                .isPresent();
        largestRunning = restartKills
                ? RestartSurvival.largestRunning(
                        inputs, info.expected().orElseThrow().machine())
                : 0;
    }

    /** Empty where only a full verdict can tell. */
    public OptionalInt fastPath(PodRequestVector pod, Scorer scorer) {
        if (room == null || !info.countsSuffice(pod.demand())) {
            return OptionalInt.empty();
        }
        if (!NodeResourcesFit.fits(left, pod.demand())) {
            return OptionalInt.of(NodeEvaluator.WAITS);
        }
        if (!pod.demand().needsAlignment() && pod.demand().podLevel() == null) {
            return OptionalInt.of(Scorer.NO_POLICY);
        }
        FastPathResult fastPath = room.fastPath(pod);
        if (!(fastPath instanceof FastPathResult.Admitted admitted)) {
            return fastPath == FastPathResult.Other.REFUSED ? OptionalInt.of(NodeEvaluator.WAITS) : OptionalInt.empty();
        }
        if (admitted.zones().isEmpty()) {
            return OptionalInt.of(Scorer.NO_POLICY);
        }
        return restartKills && !RestartSurvival.allSurvive(largestRunning, pod.demand(), room.fewestFreeCpusAfter(pod))
                ? OptionalInt.empty()
                : OptionalInt.of(scorer.score(room, pod, admitted.zones(), true, true));
    }
}
