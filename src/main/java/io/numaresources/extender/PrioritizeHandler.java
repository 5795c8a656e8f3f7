package io.numaresources.extender;

import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The extender's prioritize verb: scores the nodes that passed the filter. */
record PrioritizeHandler(SchedulerCache cache, NodeEvaluator evaluator, InstantSource clock) {
    /**
     * Gives each node its rank, the worst 0, which is also what kube-scheduler gives a node that is left out. Its scale of 0 to 10
     * could not tell the nodes apart that a pod's preferences leave, and it does not cut a score to that scale.
     */
    List<ExtenderApi.Score> prioritize(ExtenderApi.Candidates request) {
        List<String> nodes = request.nodes();
        double[] scores = evaluator.scores(cache.facts(request.pod()), nodes, clock.instant());
        double[] ranks = Arrays.stream(scores).sorted().distinct().toArray();
        var above = new ArrayList<ExtenderApi.Score>();
        for (int i = 0; i < scores.length; i++) {
            int rank = Arrays.binarySearch(ranks, scores[i]);
            if (rank > 0) {
                above.add(new ExtenderApi.Score(nodes.get(i), rank));
            }
        }
        return above;
    }
}
