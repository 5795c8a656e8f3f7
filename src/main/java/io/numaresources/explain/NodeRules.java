package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodDemand;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Those of kube-scheduler's own filters that need only the node. It applies them before it asks the extender. */
final class NodeRules {
    private NodeRules() {}

    /** Why the node is out of the question, if it is. */
    static Optional<String> objection(PodSpec pod, PodDemand demand, NodeSummary node, Set<String> servedByDra) {
        return NodeMatching.missingLabel(pod.getNodeSelector(), node.labels())
                .map(label ->
                        "it lacks the label %s=%s of the nodeSelector".formatted(label.getKey(), label.getValue()))
                .or(() -> affinity(pod, node))
                .or(() -> taint(pod, node))
                .or(() -> demand.whole().extended().entrySet().stream()
                        .filter(asked -> asked.getValue() > 0
                                && node.allocatable().getOrDefault(asked.getKey(), 0L) == 0
                                && node.capacity().getOrDefault(asked.getKey(), 0L) == 0
                                && !servedByDra.contains(asked.getKey()))
                        .map(Map.Entry::getKey)
                        .sorted()
                        .findFirst()
                        .map(resource -> "it has no " + resource));
    }

    private static Optional<String> affinity(PodSpec pod, NodeSummary node) {
        return NodeMatching.meets(NodeMatching.requiredTerms(pod), node.name(), node.labels())
                ? Optional.empty()
                : Optional.of("it does not match the required node affinity");
    }

    private static Optional<String> taint(PodSpec pod, NodeSummary node) {
        return node.taints().stream()
                .filter(taint -> !NodeMatching.allows(taint, pod.getTolerations()))
                .findFirst()
                .map(taint -> "node.kubernetes.io/unschedulable".equals(taint.getKey())
                        ? "it is cordoned"
                        : "its taint %s:%s is not tolerated".formatted(taint.getKey(), taint.getEffect()));
    }
}
