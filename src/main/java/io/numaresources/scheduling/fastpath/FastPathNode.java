package io.numaresources.scheduling.fastpath;

import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeInputs;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.RestartSurvival;
import io.numaresources.scheduling.fastpath.ZoneCapacity.FastPathResult;
import io.numaresources.scheduling.scoring.NodeUtilization;
import io.numaresources.scheduling.scoring.ScoreRequest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A node until it next changes, with the counts from which most pods are scored without the full model. */
public final class FastPathNode {
    /** Its place in the arrays of {@link RememberedScores}. */
    final int index;

    public final NodeSnapshot snapshot;

    /** Whether its verdicts depend on a pod's demand alone. Otherwise a pod that has a score may still have to wait. */
    public final boolean quiet;

    public final NodeUtilization load;

    /** Null if the node is closed to some pods. */
    private final @Nullable ZoneCapacity room;

    public final NodeInfo info;
    private final ResourceVector left;

    private final boolean restartKills;
    private final int largestRunning;

    FastPathNode(int index, NodeSnapshot snapshot, NodeInfo info, Instant now) {
        this.index = index;
        this.snapshot = snapshot;
        quiet = snapshot.ifQuiet().isPresent();
        this.info = info;
        load = new NodeUtilization(info);
        NodeInputs inputs = info.inputs();
        room = info.unavailable(now).isEmpty() ? info.room() : null;
        left = new ResourceVector(NodeResourcesFit.left(inputs.node().allocatable(), info.requested()));

        restartKills = info.expected()
                .filter(state -> RestartSurvival.isAffected(inputs, state))
                .isPresent();
        largestRunning = restartKills
                ? RestartSurvival.largestRunning(
                        inputs, info.expected().orElseThrow().machine())
                : 0;
    }

    /** Whether it is open to every pod. Otherwise time alone may change its scores. */
    boolean isOpen() {
        return room != null;
    }

    /** NaN where only a full verdict can tell. */
    double score(ScoreRequest request) {
        PodRequestVector pod = request.vector;
        if (room == null || !info.countsSuffice(pod.demand())) {
            return Double.NaN;
        }
        if (!pod.demand().needsAlignment() && pod.demand().podLevel() == null) {
            return scoreIn(ZoneSet.NONE, request);
        }
        FastPathResult fastPath = room.fastPath(pod);
        if (!(fastPath instanceof FastPathResult.Admitted admitted)) {
            return fastPath == FastPathResult.Other.REFUSED || !pod.requests.fitIn(left)
                    ? NodeEvaluator.WAITS
                    : Double.NaN;
        }
        return restartKills
                        && !admitted.zones().isEmpty()
                        && !RestartSurvival.allSurvive(largestRunning, pod.demand(), room.fewestFreeCpusAfter(pod))
                ? Double.NaN
                : scoreIn(admitted.zones(), request);
    }

    private double scoreIn(ZoneSet zones, ScoreRequest request) {
        return request.vector.requests.fitIn(left)
                ? request.scorer.score(load, request, zones, true, true)
                : NodeEvaluator.WAITS;
    }
}
