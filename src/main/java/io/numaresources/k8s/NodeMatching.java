package io.numaresources.k8s;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Kubernetes' rules for required node affinity and for tolerations. */
public final class NodeMatching {
    /** DaemonSets tolerate these by themselves, or they mean that the node is down. */
    public static final Set<String> NO_BAR_TO_DAEMONS = Set.of(
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable",
            "node.kubernetes.io/unschedulable",
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/pid-pressure");

    private NodeMatching() {}

    /** The first label of a node selector, by key, that the node lacks. */
    public static Optional<Map.Entry<String, String>> missingLabel(
            Map<String, String> selector, Map<String, String> labels) {
        return selector.entrySet().stream()
                .filter(label -> !label.getValue().equals(labels.get(label.getKey())))
                .min(Map.Entry.comparingByKey());
    }

    /** Whether a node selector and the terms of a required node affinity let a pod onto the node. */
    public static boolean selects(
            Map<String, String> selector, List<NodeSelectorTerm> terms, String node, Map<String, String> labels) {
        return missingLabel(selector, labels).isEmpty() && meets(terms, node, labels);
    }

    public static boolean selects(PodSpec pod, String node, Map<String, String> labels) {
        return selects(pod.getNodeSelector(), requiredTerms(pod), node, labels);
    }

    /** The terms of the pod's required node affinity; empty if it has none. */
    public static List<NodeSelectorTerm> requiredTerms(PodSpec pod) {
        return Optional.ofNullable(pod.getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .map(NodeSelector::getNodeSelectorTerms)
                .orElse(List.of());
    }

    /** Whether there is no term or the node meets one. No node meets an empty term. */
    public static boolean meets(List<NodeSelectorTerm> terms, String node, Map<String, String> labels) {
        return terms.isEmpty()
                || terms.stream()
                        .anyMatch(term -> !(term.getMatchExpressions().isEmpty()
                                        && term.getMatchFields().isEmpty())
                                && allHold(term.getMatchExpressions(), labels)
                                && allHold(term.getMatchFields(), Map.of("metadata.name", node)));
    }

    public static boolean allHold(List<NodeSelectorRequirement> rules, Map<String, String> labels) {
        return rules.stream().allMatch(rule -> holds(rule, labels.get(String.valueOf(rule.getKey()))));
    }

    /** Whether the taint lets a pod with these tolerations be scheduled. */
    public static boolean allows(Taint taint, List<Toleration> tolerations) {
        return "PreferNoSchedule".equals(taint.getEffect())
                || tolerations.stream().anyMatch(toleration -> tolerates(toleration, taint));
    }

    /** The taints that keep a DaemonSet with these tolerations off a running node. */
    public static List<String> barringDaemons(List<Taint> taints, List<Toleration> tolerations) {
        return taints.stream()
                .filter(taint -> !allows(taint, tolerations) && !NO_BAR_TO_DAEMONS.contains(taint.getKey()))
                .map(NodeMatching::text)
                .sorted()
                .toList();
    }

    /** As {@code kubectl taint} writes it. */
    public static String text(Taint taint) {
        return taint.getKey() + (requireNonNullElse(taint.getValue(), "").isEmpty() ? "" : "=" + taint.getValue()) + ":"
                + taint.getEffect();
    }

    public static boolean isCordon(Taint taint) {
        return "node.kubernetes.io/unschedulable".equals(taint.getKey());
    }

    /** Kubernetes' own taints come and go with a node's health, and with a cordon. */
    public static boolean isTransient(Taint taint) {
        return String.valueOf(taint.getKey()).startsWith("node.kubernetes.io/");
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
