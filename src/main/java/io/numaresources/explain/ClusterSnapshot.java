package io.numaresources.explain;

import io.numaresources.health.nodes.ClusterHealth;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * A cluster at one moment, in the scheduler's own cache.
 *
 * @param servedByDra the extended resources that a DeviceClass names
 * @param assumptions what was taken for granted because the objects that tell were not at hand
 */
public record ClusterSnapshot(
        SchedulerCache cache,
        NodeEvaluator evaluator,
        PlanningIndex index,
        boolean preempts,
        String schedulerName,
        ClusterHealth health,
        Set<String> servedByDra,
        Instant now,
        List<String> assumptions) {}
