package io.numaresources.whatif;

import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PodConstraints;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Those of kube-scheduler's own filters that need only the node. It applies them before it asks the extender.
 *
 * @param servedByDra the extended resources that a DeviceClass names
 */
public record NodeRules(Set<String> servedByDra, Volumes volumes) {
    /** Why the node is out of the question, if it is. */
    public Optional<String> objection(Applicant pod, NodeSummary node) {
        PodConstraints rules = pod.constraints();
        return NodeMatching.missingLabel(rules.nodeSelector(), node.labels())
                .map(label ->
                        "it lacks the label %s=%s of the nodeSelector".formatted(label.getKey(), label.getValue()))
                .or(() -> NodeMatching.meets(rules.nodeTerms(), node.name(), node.labels())
                        ? Optional.empty()
                        : Optional.of("it does not match the required node affinity"))
                .or(() -> taint(rules, node))
                .or(() -> rules.spread().stream()
                        .map(TopologySpreadConstraint::getTopologyKey)
                        .filter(key -> !node.labels().containsKey(String.valueOf(key)))
                        .findFirst()
                        .map(key -> "it lacks the label %s of the topology spread".formatted(key)))
                .or(() -> rules.claims().stream()
                        .filter(claim -> !NodeMatching.meets(
                                volumes.termsOf(pod.pod(), claim).orElse(List.of()), node.name(), node.labels()))
                        .findFirst()
                        .map(claim -> "it cannot reach the volume of the claim " + claim))
                .or(() -> missingResource(pod.pod().demand(), node));
    }

    private Optional<String> missingResource(PodDemand demand, NodeSummary node) {
        return demand.whole().extended().entrySet().stream()
                .filter(asked -> asked.getValue() > 0
                        && node.allocatable().getOrDefault(asked.getKey(), 0L) == 0
                        && node.capacity().getOrDefault(asked.getKey(), 0L) == 0
                        && !servedByDra.contains(asked.getKey()))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .map(resource -> "it has no " + resource);
    }

    private static Optional<String> taint(PodConstraints pod, NodeSummary node) {
        return node.taints().stream()
                .filter(taint -> !NodeMatching.allows(taint, pod.tolerations()))
                .findFirst()
                .map(taint -> NodeMatching.isCordon(taint)
                        ? "it is cordoned"
                        : "its taint %s:%s is not tolerated".formatted(taint.getKey(), taint.getEffect()));
    }
}
