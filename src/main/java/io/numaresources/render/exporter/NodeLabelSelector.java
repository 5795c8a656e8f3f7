package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.numaresources.k8s.NodeMatching;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Labels that must be present and expressions that must hold. */
public record NodeLabelSelector(SortedMap<String, String> labels, List<NodeSelectorRequirement> expressions) {
    private static final Map<String, String> OPPOSITES =
            Map.of("In", "NotIn", "NotIn", "In", "Exists", "DoesNotExist", "DoesNotExist", "Exists");

    static NodeLabelSelector of(Map<String, String> labels) {
        return new NodeLabelSelector(new TreeMap<>(labels), List.of());
    }

    static NodeLabelSelector having(String key) {
        return new NodeLabelSelector(new TreeMap<>(), List.of(new NodeSelectorRequirement(key, "Exists", List.of())));
    }

    static NodeLabelSelector of(LabelSelector selector) {
        return new NodeLabelSelector(
                new TreeMap<>(selector.getMatchLabels()),
                selector.getMatchExpressions().stream()
                        .map(each -> new NodeSelectorRequirement(
                                Objects.requireNonNullElse(each.getKey(), ""),
                                Objects.requireNonNullElse(each.getOperator(), ""),
                                each.getValues()))
                        .toList());
    }

    /** The first expression that Kubernetes would reject. */
    Optional<String> malformed() {
        return expressions.stream()
                .filter(each -> each.getKey().isEmpty()
                        || !OPPOSITES.containsKey(each.getOperator())
                        || each.getOperator().endsWith("In") == each.getValues().isEmpty())
                .map(NodeLabelSelector::describe)
                .findFirst();
    }

    boolean matches(Map<String, String> actual) {
        return NodeMatching.missingLabel(labels, actual).isEmpty() && NodeMatching.allHold(expressions, actual);
    }

    /** What this selector does not match meets at least one of these. */
    List<NodeSelectorRequirement> waysOut() {
        return Stream.concat(
                        labels.entrySet().stream()
                                .map(label -> new NodeSelectorRequirement(
                                        label.getKey(), "NotIn", List.of(label.getValue()))),
                        expressions.stream()
                                .map(each -> each.edit()
                                        .withOperator(OPPOSITES.get(each.getOperator()))
                                        .build()))
                .toList();
    }

    private static String describe(NodeSelectorRequirement each) {
        return each.getKey() + " " + each.getOperator() + (each.getValues().isEmpty() ? "" : " " + each.getValues());
    }

    @Override
    public String toString() {
        return Stream.concat(
                        labels.entrySet().stream().map(label -> label.getKey() + "=" + label.getValue()),
                        expressions.stream().map(NodeLabelSelector::describe))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
