package io.numaresources.scheduling.scoring;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.WeightedPodAffinityTerm;
import io.numaresources.k8s.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The index that tells whether kube-scheduler may prefer some nodes for a pod by affinity or spread, which outweigh our
 * scores. It errs toward yes.
 */
public final class PodPreferences {
    private static final String ANY = "";

    /** What a pod must at least have for some other pod's term to select it. */
    private record Target(String namespace, String label) {}

    private final Map<PodName, List<Target>> targetsByPod = new HashMap<>();
    private final Map<Target, Integer> counts = new HashMap<>();

    /** A pod's terms also draw later pods to it, or push them away. */
    public synchronized void put(PodName name, Pod pod) {
        remove(name);
        Affinity affinity = pod.getSpec().getAffinity();
        if (affinity == null) {
            return;
        }
        List<Target> targets = Stream.concat(preferredTerms(affinity), requiredAffinityTerms(affinity))
                .flatMap(term -> targets(term, name.namespace()))
                .toList();
        if (!targets.isEmpty()) {
            targetsByPod.put(name, targets);
            targets.forEach(target -> counts.merge(target, 1, Integer::sum));
        }
    }

    public synchronized void remove(PodName name) {
        List<Target> targets = targetsByPod.remove(name);
        if (targets != null) {
            targets.forEach(target -> counts.computeIfPresent(target, (_, count) -> count == 1 ? null : count - 1));
        }
    }

    public boolean mayApplyTo(Pod pod) {
        return hasItsOwn(pod) || isTargeted(pod);
    }

    private static boolean hasItsOwn(Pod pod) {
        Affinity affinity = Objects.requireNonNullElseGet(pod.getSpec().getAffinity(), Affinity::new);
        return preferredTerms(affinity).findAny().isPresent()
                // A claim may rank its devices.
                || !pod.getSpec().getResourceClaims().isEmpty()
                || (affinity.getNodeAffinity() != null
                        && !affinity.getNodeAffinity()
                                .getPreferredDuringSchedulingIgnoredDuringExecution()
                                .isEmpty())
                || pod.getSpec().getTopologySpreadConstraints().stream()
                        .anyMatch(spread -> !"DoNotSchedule".equals(spread.getWhenUnsatisfiable()));
    }

    private synchronized boolean isTargeted(Pod pod) {
        String namespace = Objects.requireNonNullElse(pod.getMetadata().getNamespace(), ANY);
        var labels = new ArrayList<>(List.of(ANY));
        pod.getMetadata().getLabels().forEach((key, value) -> labels.add(key + "=" + value));
        return labels.stream()
                .anyMatch(label ->
                        counts.containsKey(new Target(namespace, label)) || counts.containsKey(new Target(ANY, label)));
    }

    private static Stream<PodAffinityTerm> preferredTerms(Affinity affinity) {
        return Stream.concat(
                        Stream.ofNullable(affinity.getPodAffinity())
                                .flatMap(near -> near.getPreferredDuringSchedulingIgnoredDuringExecution().stream()),
                        Stream.ofNullable(affinity.getPodAntiAffinity())
                                .flatMap(far -> far.getPreferredDuringSchedulingIgnoredDuringExecution().stream()))
                .map(WeightedPodAffinityTerm::getPodAffinityTerm);
    }

    /** kube-scheduler scores these too, for the pods that they select. */
    private static Stream<PodAffinityTerm> requiredAffinityTerms(Affinity affinity) {
        return Stream.ofNullable(affinity.getPodAffinity())
                .flatMap(near -> near.getRequiredDuringSchedulingIgnoredDuringExecution().stream());
    }

    private static Stream<Target> targets(PodAffinityTerm term, String ownNamespace) {
        boolean local = term.getNamespaces().isEmpty() && term.getNamespaceSelector() == null;
        return Stream.ofNullable(term.getLabelSelector())
                .flatMap(PodPreferences::oneOfWhichIsNeeded)
                .map(label -> new Target(local ? ownNamespace : ANY, label));
    }

    private static Stream<String> oneOfWhichIsNeeded(LabelSelector selector) {
        if (!selector.getMatchLabels().isEmpty()) {
            return selector.getMatchLabels().entrySet().stream()
                    .limit(1)
                    .map(label -> label.getKey() + "=" + label.getValue());
        }
        return selector.getMatchExpressions().stream()
                .filter(rule -> "In".equals(rule.getOperator()))
                .findFirst()
                .map(rule -> rule.getValues().stream().map(value -> rule.getKey() + "=" + value))
                .orElseGet(() -> Stream.of(ANY));
    }
}
