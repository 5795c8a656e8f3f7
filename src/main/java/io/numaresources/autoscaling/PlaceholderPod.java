package io.numaresources.autoscaling;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.api.Names;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.render.Digest;
import io.numaresources.render.scheduler.RestrictedPod;
import io.numaresources.scheduling.planning.PodConstraints;
import io.numaresources.whatif.Volumes;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The pod that stands for a {@link ZoneShortage}. It asks for as much, on any node but those that mislead an autoscaler. */
public final class PlaceholderPod {
    /** Its value is the uid of the pod that waits. */
    public static final String LABEL = Names.PREFIX + "placeholder";

    /** Each term repeats the excluded nodes. One that is left out only leaves the autoscaler fewer pools. */
    private static final int MOST_TERMS = 8;

    private PlaceholderPod() {}

    /** The name follows from the spec, so a placeholder with another name is out of date. */
    static Pod of(ZoneShortage shortage, Volumes volumes, Autoscaler autoscaler, String image) {
        PodInfo pod = shortage.pod().pod();
        PodConstraints rules = shortage.pod().constraints();
        var amounts = new TreeMap<String, Quantity>();
        pod.demand()
                .requests()
                .forEach(
                        (resource, amount) -> amounts.put(resource, new Quantity(Quantities.format(resource, amount))));
        amounts.remove(Quantities.PODS);
        var narrowing = new ArrayList<>(List.of(new NodeSelectorRequirement(
                autoscaler.nodeLabel,
                "NotIn",
                shortage.misleading().stream().map(autoscaler::labelOf).sorted().toList())));
        if (!shortage.instanceTypes().isEmpty()) {
            narrowing.add(new NodeSelectorRequirement(
                    ZoneShortage.INSTANCE_TYPE,
                    "In",
                    shortage.instanceTypes().stream().sorted().toList()));
        }
        List<NodeSelectorTerm> terms = both(List.of(new NodeSelectorTerm(narrowing, List.of())), rules.nodeTerms());
        for (String claim : rules.claims()) {
            terms = both(terms, volumes.termsOf(pod, claim).orElse(List.of()));
        }
        PodSpec spec = new PodSpecBuilder()
                .withSchedulerName(pod.scheduler())
                .withAutomountServiceAccountToken(false)
                .withRestartPolicy("Never")
                .withNodeSelector(new TreeMap<>(rules.nodeSelector()))
                .withTolerations(rules.tolerations())
                .withNewAffinity()
                .withNewNodeAffinity()
                .withRequiredDuringSchedulingIgnoredDuringExecution(new NodeSelector(terms))
                .endNodeAffinity()
                .endAffinity()
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .withContainers(RestrictedPod.container("placeholder", image)
                        .withResources(new ResourceRequirements(null, amounts, amounts))
                        .build())
                .build();
        return new PodBuilder()
                .withNewMetadata()
                .withName("placeholder-" + Digest.ofText(pod.uid() + Digest.json(spec)))
                .addToLabels(LABEL, pod.uid())
                .addToAnnotations(ZonePolicy.PLACEHOLDER_ANNOTATION, pod.name().toString())
                .endMetadata()
                .withSpec(spec)
                .build();
    }

    private static List<NodeSelectorTerm> both(List<NodeSelectorTerm> terms, List<NodeSelectorTerm> others) {
        return others.isEmpty()
                ? terms
                : terms.stream()
                        .flatMap(term -> others.stream()
                                .map(other -> other.edit()
                                        .addAllToMatchExpressions(term.getMatchExpressions())
                                        .addAllToMatchFields(term.getMatchFields())
                                        .build()))
                        .limit(MOST_TERMS)
                        .toList();
    }
}
