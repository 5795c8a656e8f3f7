package io.numaresources.scheduling.scoring;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.scheduling.cache.WorkloadMix;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import java.util.stream.Stream;

/** All but the node that a score depends on. Like pods share one, so that a node can remember its answer. */
public final class ScoreRequest {
    public final PodRequestVector vector;
    public final Scorer scorer;

    /** Tells it from the requests that were made just before and after it. */
    public final int number;

    final WorkloadMix mix;
    private final String[] resources;
    private final double[] requests;

    public ScoreRequest(PodDemand demand, Scorer scorer, WorkloadMix mix, int number) {
        this.scorer = scorer;
        this.mix = mix;
        this.number = number;
        vector = new PodRequestVector(demand);
        resources = demand.requests().keySet().toArray(String[]::new);
        requests = Stream.of(resources)
                .mapToDouble(name -> FreeRoom.inUnits(name, demand.requests().getOrDefault(name, 0L)))
                .toArray();
    }

    /** In the units of {@link FreeRoom}. */
    double request(String resource) {
        for (int i = 0; i < resources.length; i++) {
            if (resources[i].equals(resource)) {
                return requests[i];
            }
        }
        return 0;
    }
}
