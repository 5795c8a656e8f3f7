package io.numaresources.explain;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.health.nodes.ClusterHealth;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.whatif.ClusterFacts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A cluster at one moment, in the scheduler's own cache.
 *
 * @param outage why our scheduler cannot bind, if its status says so
 * @param assumptions what was taken for granted because the objects that tell were not at hand
 */
public record ClusterSnapshot(
        ClusterFacts facts,
        NodeEvaluator evaluator,
        ClusterHealth health,
        Optional<String> outage,
        List<String> assumptions) {
    SchedulerCache cache() {
        return facts.cache();
    }

    PlanningIndex index() {
        return facts.index();
    }

    Instant now() {
        return facts.now();
    }

    String schedulerName() {
        return facts.settings().schedulerName();
    }

    boolean schedules(PodInfo pod) {
        return evaluator.schedulerNames().contains(pod.scheduler());
    }

    boolean preempts() {
        return facts.settings().preemption() != ExtenderSettings.Preemption.NOBODY;
    }
}
