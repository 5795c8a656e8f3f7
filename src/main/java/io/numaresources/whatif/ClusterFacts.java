package io.numaresources.whatif;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * All that is known of a cluster at one moment.
 *
 * @param pods by name, the rules of those that have not finished
 */
public record ClusterFacts(
        SchedulerCache cache,
        PlanningIndex index,
        Map<PodName, Applicant> pods,
        NodeRules nodeRules,
        ExtenderSettings settings,
        Instant now) {
    /** The nodes that kube-scheduler would offer the pod if they were empty, by name. */
    public List<String> nodesFor(Applicant pod) {
        return cache.nodes().stream()
                .filter(node -> nodeRules.objection(pod, node).isEmpty())
                .map(NodeSummary::name)
                .toList();
    }
}
