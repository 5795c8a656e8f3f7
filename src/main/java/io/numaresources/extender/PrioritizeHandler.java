package io.numaresources.extender;

import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Placer;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The extender's prioritize verb: scores the nodes that passed the filter. */
record PrioritizeHandler(ClusterLedger cache, Placer placer, InstantSource clock) {
    /** Only differences count, so the lowest score is taken off all. kube-scheduler gives 0 to a node that is left out. */
    List<Wire.Score> prioritize(Wire.Candidates request) {
        List<String> nodes = request.nodes();
        int[] scores = placer.scores(cache.facts(request.pod()), nodes, clock.instant());
        int lowest = Math.max(0, Arrays.stream(scores).min().orElse(0));
        var above = new ArrayList<Wire.Score>();
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > lowest) {
                above.add(new Wire.Score(nodes.get(i), scores[i] - lowest));
            }
        }
        return above;
    }
}
