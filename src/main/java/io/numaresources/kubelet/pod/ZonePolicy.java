package io.numaresources.kubelet.pod;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.numaresources.api.Names;
import io.numaresources.k8s.LabelSelectors;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's annotations ask of its zones.
 *
 * @param topology the policy that the pod insists on, whatever its kubelet's; {@code NONE} if it takes what it gets
 * @param antiAffinity selects the pods of its namespace with which it shares no zone
 * @param fault what is wrong with an annotation, for which the pod waits
 */
public record ZonePolicy(
        Alignment topology,
        @Nullable LabelSelector antiAffinity,
        @Nullable String fault) {
    public static final String TOPOLOGY_ANNOTATION = Names.PREFIX + "topology-policy";
    public static final String ANTI_AFFINITY_ANNOTATION = Names.PREFIX + "zone-anti-affinity";
    public static final ZonePolicy NONE = new ZonePolicy(Alignment.NONE, null, null);

    private static final int LONGEST_VALUE = 1_024;

    /** Marks a pod that only an autoscaler is meant to act on. Its value names the pod that it stands for. */
    public static final String PLACEHOLDER_ANNOTATION = Names.PREFIX + "placeholder-for";

    public static final ZonePolicy PLACEHOLDER = new ZonePolicy(
            Alignment.NONE, null, "it is a placeholder that asks an autoscaler for a node, and never runs");

    static ZonePolicy of(Map<String, String> annotations) {
        if (annotations.containsKey(PLACEHOLDER_ANNOTATION)) {
            return PLACEHOLDER;
        }
        String topology = annotations.get(TOPOLOGY_ANNOTATION);
        String selector = annotations.get(ANTI_AFFINITY_ANNOTATION);
        if (topology == null && selector == null) {
            return NONE;
        }
        LabelSelector antiAffinity = null;
        String fault = null;
        if (selector != null && selector.length() > LONGEST_VALUE) {
            fault = "its annotation %s is longer than %d characters".formatted(ANTI_AFFINITY_ANNOTATION, LONGEST_VALUE);
        } else if (selector != null) {
            try {
                antiAffinity = LabelSelectors.parse(selector);
            } catch (IllegalArgumentException e) {
                fault = "its annotation %s is not a label selector: %s"
                        .formatted(ANTI_AFFINITY_ANNOTATION, e.getMessage());
            }
        }
        return switch (topology) {
            case null -> new ZonePolicy(Alignment.NONE, antiAffinity, fault);
            case "single-numa-node", "restricted" -> new ZonePolicy(Alignment.named(topology), antiAffinity, fault);
            default ->
                new ZonePolicy(
                        Alignment.NONE,
                        antiAffinity,
                        "its annotation %s is \"%.80s\"; use single-numa-node or restricted"
                                .formatted(TOPOLOGY_ANNOTATION, topology));
        };
    }

    public boolean asksNothing() {
        return topology == Alignment.NONE && antiAffinity == null && fault == null;
    }
}
