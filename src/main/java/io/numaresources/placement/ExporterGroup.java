package io.numaresources.placement;

import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.numaresources.api.ExporterSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that an exporter DaemonSet is meant for, and so the nodes that should report.
 *
 * @param terms of the required node affinity, any one of which will do; empty for none
 */
public record ExporterGroup(
        String name,
        boolean paused,
        Map<String, String> nodeSelector,
        List<NodeSelectorTerm> terms,
        List<Toleration> tolerations) {

    /** Empty for a DaemonSet that does not run our exporter. */
    public static Optional<ExporterGroup> of(DaemonSet daemonSet) {
        PodSpec pod = daemonSet.getSpec().getTemplate().getSpec();
        List<NodeSelectorTerm> terms = Optional.ofNullable(pod.getAffinity())
                .map(affinity -> affinity.getNodeAffinity())
                .map(affinity -> affinity.getRequiredDuringSchedulingIgnoredDuringExecution())
                .map(required -> required.getNodeSelectorTerms())
                .orElse(List.of());
        return pod.getContainers().stream()
                .flatMap(container -> container.getEnv().stream())
                .filter(variable -> ExporterSettings.VARIABLE.equals(variable.getName()))
                .map(variable -> ExporterSettings.fromJson(variable.getValue()))
                .map(settings -> new ExporterGroup(
                        settings.group(), settings.paused(), pod.getNodeSelector(), terms, pod.getTolerations()))
                .findAny();
    }

    public boolean covers(NodeFacts node) {
        return node.labels().entrySet().containsAll(nodeSelector.entrySet())
                && (terms.isEmpty() || terms.stream().anyMatch(term -> matches(term, node)))
                && node.taints().stream().allMatch(this::allows);
    }

    /** Kubernetes' own taints come and go with a node's health, and do not take it out of a group. */
    private boolean allows(Taint taint) {
        return "PreferNoSchedule".equals(taint.getEffect())
                || taint.getKey().startsWith("node.kubernetes.io/")
                || tolerations.stream().anyMatch(toleration -> tolerates(toleration, taint));
    }

    private static boolean tolerates(Toleration toleration, Taint taint) {
        return (isEmpty(toleration.getEffect()) || toleration.getEffect().equals(taint.getEffect()))
                && (isEmpty(toleration.getKey()) || toleration.getKey().equals(taint.getKey()))
                && ("Exists".equals(toleration.getOperator())
                        || Objects.toString(toleration.getValue(), "").equals(Objects.toString(taint.getValue(), "")));
    }

    private static boolean matches(NodeSelectorTerm term, NodeFacts node) {
        return term.getMatchExpressions().stream()
                        .allMatch(rule -> holds(rule, node.labels().get(rule.getKey())))
                && term.getMatchFields().stream().allMatch(rule -> holds(rule, node.name()));
    }

    /** The operators of a label selector, which is all that a node group can be written with. */
    private static boolean holds(NodeSelectorRequirement rule, @Nullable String value) {
        return switch (rule.getOperator()) {
            case "In" -> value != null && rule.getValues().contains(value);
            case "NotIn" -> value == null || !rule.getValues().contains(value);
            case "DoesNotExist" -> value == null;
            default -> value != null;
        };
    }

    private static boolean isEmpty(@Nullable String text) {
        return text == null || text.isEmpty();
    }
}
