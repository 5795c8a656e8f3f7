package io.numaresources.whatif;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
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

    /**
     * Why no scheduler would place the pod anywhere. Other schedulers announce themselves nowhere, so a name is unknown unless some
     * pod that has it was tried.
     *
     * @param unanswered whether the pod exists and has not been tried
     */
    public Optional<String> holdOn(PodInfo pod, boolean unanswered) {
        String name = pod.scheduler();
        if (settings.schedulerNames().contains(name)) {
            return Optional.ofNullable(pod.metadata().policy().fault()).map(fault -> "It waits, as " + fault + ".");
        }
        boolean known = name.isEmpty()
                || name.equals("default-scheduler")
                || (!unanswered
                        && cache.pods().stream()
                                .anyMatch(other -> other.scheduler().equals(name)
                                        && (other.stage() != PodInfo.Stage.PENDING
                                                || other.has(PodInfo.Trait.UNSCHEDULABLE))));
        return known
                ? Optional.empty()
                : Optional.of("No scheduler has answered to its schedulerName \"%s\". Ours is called %s."
                        .formatted(
                                name,
                                String.join(
                                        " or ",
                                        settings.schedulerNames().stream()
                                                .sorted()
                                                .toList())));
    }
}
