package io.numaresources.scheduling.scoring;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** All but the node that a score depends on. Like pods share one, and any thread may use it. */
public final class ScoreRequest {
    public final PodRequestVector vector;
    public final Scorer scorer;
    final WorkloadMix mix;

    private final Map<List<String>, RequestColumns> byResources = new ConcurrentHashMap<>();
    private volatile @Nullable RequestColumns lastUsed;

    public ScoreRequest(PodDemand demand, Scorer scorer, WorkloadMix mix) {
        this.scorer = scorer;
        this.mix = mix;
        vector = new PodRequestVector(demand);
    }

    RequestColumns columnsOf(FreeRoom room) {
        RequestColumns columns = lastUsed;
        if (columns == null || !Arrays.equals(columns.resources, room.resources)) {
            columns = byResources.computeIfAbsent(
                    List.of(room.resources), _ -> new RequestColumns(room.resources, vector, mix));
            lastUsed = columns;
        }
        return columns;
    }
}
