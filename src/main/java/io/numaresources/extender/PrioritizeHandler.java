package io.numaresources.extender;

import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The extender's prioritize verb: scores the nodes that passed the filter. */
record PrioritizeHandler(SchedulerCache cache, NodeEvaluator evaluator, InstantSource clock) {
    /** Only differences count, so the lowest score is taken off all. kube-scheduler gives 0 to a node that is left out. */
    List<ExtenderApi.Score> prioritize(ExtenderApi.Candidates request) {
        List<String> nodes = request.nodes();
        int[] scores = evaluator.scores(cache.facts(request.pod()), nodes, clock.instant());
        int lowest = Math.max(0, Arrays.stream(scores).min().orElse(0));
        var above = new ArrayList<ExtenderApi.Score>();
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > lowest) {
                above.add(new ExtenderApi.Score(nodes.get(i), scores[i] - lowest));
            }
        }
        return above;
    }
}
