package io.numaresources.explain;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import io.numaresources.admission.PodDemand;
import io.numaresources.placement.NodeFacts;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Those of kube-scheduler's own filters that need only the node. It applies them before it asks the extender. */
final class NodeRules {
    private NodeRules() {}

    /** Why the node is out of the question, if it is. */
    static Optional<String> objection(PodSpec pod, PodDemand demand, NodeFacts node) {
        return pod.getNodeSelector().entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .filter(label -> !label.getValue().equals(node.labels().get(label.getKey())))
                .findFirst()
                .map(label ->
                        "it lacks the label %s=%s of the nodeSelector".formatted(label.getKey(), label.getValue()))
                .or(() -> affinity(pod, node))
                .or(() -> taint(pod, node))
                .or(() -> demand.whole().extended().entrySet().stream()
                        .filter(asked ->
                                asked.getValue() > 0 && !node.allocatable().containsKey(asked.getKey()))
                        .map(Map.Entry::getKey)
                        .sorted()
                        .findFirst()
                        .map(resource -> "it has no " + resource));
    }

    private static Optional<String> affinity(PodSpec pod, NodeFacts node) {
        return Optional.ofNullable(pod.getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .filter(required -> required.getNodeSelectorTerms().stream().noneMatch(term -> matches(term, node)))
                .map(_ -> "it does not match the required node affinity");
    }

    private static Optional<String> taint(PodSpec pod, NodeFacts node) {
        return node.taints().stream()
                .filter(taint -> !"PreferNoSchedule".equals(taint.getEffect()))
                .filter(taint -> pod.getTolerations().stream().noneMatch(toleration -> tolerates(toleration, taint)))
                .findFirst()
                .map(taint -> "node.kubernetes.io/unschedulable".equals(taint.getKey())
                        ? "it is cordoned"
                        : "its taint %s:%s is not tolerated".formatted(taint.getKey(), taint.getEffect()));
    }

    private static boolean tolerates(Toleration toleration, Taint taint) {
        return isAnyOr(toleration.getEffect(), taint.getEffect())
                && isAnyOr(toleration.getKey(), taint.getKey())
                && ("Exists".equals(toleration.getOperator())
                        || requireNonNullElse(toleration.getValue(), "")
                                .equals(requireNonNullElse(taint.getValue(), "")));
    }

    private static boolean isAnyOr(@Nullable String wanted, String actual) {
        return wanted == null || wanted.isEmpty() || wanted.equals(actual);
    }

    private static boolean matches(NodeSelectorTerm term, NodeFacts node) {
        return !(term.getMatchExpressions().isEmpty() && term.getMatchFields().isEmpty())
                && term.getMatchExpressions().stream()
                        .allMatch(rule -> holds(rule, node.labels().get(String.valueOf(rule.getKey()))))
                && term.getMatchFields().stream().allMatch(rule -> holds(rule, node.name()));
    }

    private static boolean holds(NodeSelectorRequirement rule, @Nullable String value) {
        return switch (String.valueOf(rule.getOperator())) {
            case "In" -> value != null && rule.getValues().contains(value);
            case "NotIn" -> value == null || !rule.getValues().contains(value);
            case "Exists" -> value != null;
            case "DoesNotExist" -> value == null;
            case "Gt" -> order(value, rule) > 0;
            case "Lt" -> order(value, rule) < 0;
            default -> false;
        };
    }

    /** 0 unless both are numbers. */
    private static int order(@Nullable String value, NodeSelectorRequirement rule) {
        try {
            return Long.compare(
                    Long.parseLong(String.valueOf(value)), Long.parseLong(String.join(",", rule.getValues())));
        } catch (NumberFormatException _) {
            return 0;
        }
    }
}
