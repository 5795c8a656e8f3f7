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
import java.util.Optional;
import java.util.function.Function;

/**
 * All that is known of a cluster at one moment.
 *
 * @param pods by name, their rules
 */
public record ClusterFacts(
        SchedulerCache cache,
        PlanningIndex index,
        Map<PodName, Applicant> pods,
        NodeRules nodeRules,
        ExtenderSettings settings,
        Instant now) {
    /** For each node, which of kube-scheduler's filters but that of the totals keeps the pod off it. */
    public Function<NodeSummary, Optional<String>> objectionsTo(Applicant pod) {
        var others = new OtherPods(
                        cache,
                        pod,
                        pods.values().stream().filter(OtherPods::hasRules).toList())
                .objections();
        return node -> nodeRules.objection(pod, node).or(() -> others.apply(node.name()));
    }

    /** The nodes that kube-scheduler would offer the pod if they were empty, by name. */
    public List<String> nodesFor(Applicant pod) {
        return cache.nodes().stream()
                .filter(node -> nodeRules.objection(pod, node).isEmpty())
                .map(NodeSummary::name)
                .toList();
    }
}
