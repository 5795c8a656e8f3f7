package io.numaresources.scheduling.planning;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.numaresources.k8s.LabelSelectors;
import io.numaresources.k8s.PodName;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A pending pod, with all that a plan for it must respect. */
public record Applicant(PodInfo pod, PodDetails details, PodConstraints constraints, boolean mayPreempt) {
    /** By devices, then CPUs, then memory. */
    public static final Comparator<Applicant> LARGEST_FIRST = Comparator.<Applicant>comparingLong(each ->
                    -each.pod.demand().whole().extended().values().stream().reduce(0L, Quantities::sum))
            .thenComparingLong(each -> -each.pod.demand().requests().getOrDefault(Quantities.CPU, 0L))
            .thenComparingLong(each -> -each.pod.demand().requests().getOrDefault(Quantities.MEMORY, 0L));

    public static Applicant of(Pod given, PodInfo pod) {
        return of(given, pod, UnaryOperator.identity());
    }

    /** Like {@link #of(Pod, PodInfo)}, and lets equal constraints be shared. */
    public static Applicant of(Pod given, PodInfo pod, UnaryOperator<PodConstraints> shared) {
        return new Applicant(
                pod,
                PodDetails.of(given),
                shared.apply(PodConstraints.of(given.getSpec())),
                !"Never".equals(given.getSpec().getPreemptionPolicy()));
    }

    /** A pending pod like this one, under another name. */
    public Applicant another(String name) {
        return as(pod.another(name, Set.of()));
    }

    public Applicant as(PodInfo other) {
        return new Applicant(other, details, constraints, mayPreempt);
    }

    public String uid() {
        return pod.uid();
    }

    /** Whether the term selects that pod. A selector of namespaces is taken to match any. */
    public boolean selects(PodAffinityTerm term, PodName other, Map<String, String> labels) {
        boolean inScope = term.getNamespaceSelector() != null
                || (term.getNamespaces().isEmpty()
                        ? pod.name().namespace().equals(other.namespace())
                        : term.getNamespaces().contains(other.namespace()));
        return inScope && LabelSelectors.matches(term.getLabelSelector(), labels);
    }

    public boolean selects(PodAffinityTerm term, PodInfo other) {
        return selects(term, other.name(), other.metadata().labels());
    }

    public boolean selects(PodAffinityTerm term, Applicant other) {
        return selects(term, other.pod.name(), other.details.labels());
    }

    public boolean counts(TopologySpreadConstraint rule, PodName other, Map<String, String> labels) {
        return pod.name().namespace().equals(other.namespace())
                && LabelSelectors.matches(rule.getLabelSelector(), labels)
                && rule.getMatchLabelKeys().stream()
                        .filter(details.labels()::containsKey)
                        .allMatch(key -> Objects.equals(details.labels().get(key), labels.get(key)));
    }

    /** Whether it must run beside that pod, which is therefore no victim. */
    boolean needs(PodName other, PodDetails details) {
        return !constraints.affinity().isEmpty()
                && constraints.affinity().stream().anyMatch(term -> selects(term, other, details.labels()));
    }

    /** Whether kube-scheduler may have chosen that victim for more than its room. */
    boolean mayConflictWith(PodName other, PodDetails details) {
        return details.has(PodDetails.Feature.ANTI_AFFINITY)
                || Stream.of(PodDetails.Feature.HOST_PORTS, PodDetails.Feature.CLAIMS)
                        .anyMatch(feature -> this.details.has(feature) && details.has(feature))
                || constraints.antiAffinity().stream().anyMatch(term -> selects(term, other, details.labels()))
                || constraints.spread().stream().anyMatch(rule -> counts(rule, other, details.labels()));
    }
}
