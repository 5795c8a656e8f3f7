package io.numaresources.whatif;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.api.ExtenderSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a trace under one strategy. Times are seconds.
 *
 * @param meanWait of the pods that were bound
 * @param meanWaitBySize the same with each pod weighted by its largest share of the cluster
 * @param neverBound how many pods fit no node even once the others have ended
 * @param used by resource, the mean share that was requested between the first arrival and the last
 * @param stranded the same for what was free and out of every aligned pod's reach
 */
public record SimulationResult(
        ExtenderSettings.Strategy strategy,
        double meanWait,
        double meanWaitBySize,
        double longestWait,
        long waited,
        long neverBound,
        Map<String, Double> used,
        Map<String, Double> stranded,
        List<Bind> pods) {
    /** A pod that was never bound has only its name. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Bind(
            String name,
            @Nullable String node,
            @Nullable Number boundAt,
            @Nullable List<Integer> zones) {}
}
