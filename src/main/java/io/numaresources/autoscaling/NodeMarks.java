package io.numaresources.autoscaling;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.numaresources.api.Names;
import io.numaresources.k8s.NodeSummary;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node carries for an autoscaler.
 *
 * @param ours the annotation that we have set, as {@link #OWNER_ANNOTATION} tells
 * @param present the autoscalers' annotations that it has, whoever set them
 * @param label the value of our label for Karpenter
 */
public record NodeMarks(Optional<String> ours, Map<String, String> present, Optional<String> label) {
    /** Names the annotation that we have set, so that we never remove another's. */
    public static final String OWNER_ANNOTATION = Names.PREFIX + "scale-down-guard";

    private static final Set<String> GUARDS =
            Stream.of(Autoscaler.values()).map(each -> each.guardAnnotation).collect(Collectors.toSet());

    public static NodeMarks of(ObjectMeta node) {
        return new NodeMarks(
                Optional.ofNullable(node.getAnnotations().get(OWNER_ANNOTATION)).filter(GUARDS::contains),
                GUARDS.stream()
                        .filter(node.getAnnotations()::containsKey)
                        .collect(Collectors.toMap(
                                key -> key,
                                key -> String.valueOf(node.getAnnotations().get(key)))),
                Optional.ofNullable(node.getLabels().get(Autoscaler.Karpenter.nodeLabel)));
    }

    /**
     * The merge patch of the node's metadata, in which null removes a key. It is empty if all is as it should be.
     *
     * @param excluded whether a placeholder names the node
     */
    public Map<String, Object> patch(
            NodeSummary node, Optional<Autoscaler> autoscaler, boolean guarded, boolean excluded) {
        Optional<String> wanted = autoscaler.filter(_ -> guarded).map(each -> each.guardAnnotation);
        var annotations = new HashMap<String, @Nullable String>();
        if (ours.isPresent() && !ours.equals(wanted)) {
            annotations.put(ours.get(), null);
            annotations.put(OWNER_ANNOTATION, null);
        }
        if (wanted.isPresent() && !present.containsKey(wanted.get())) {
            annotations.put(wanted.get(), "true");
            annotations.put(OWNER_ANNOTATION, wanted.get());
        }
        Optional<String> wantedLabel = autoscaler
                .filter(each -> each == Autoscaler.Karpenter && (excluded || label.isPresent()))
                .map(each -> each.labelOf(node));
        var patch = new HashMap<String, Object>(annotations.isEmpty() ? Map.of() : Map.of("annotations", annotations));
        if (!label.equals(wantedLabel)) {
            patch.put("labels", Collections.singletonMap(Autoscaler.Karpenter.nodeLabel, wantedLabel.orElse(null)));
        }
        return patch;
    }

    /** Whether somebody has given the autoscaler's annotation another value, which we leave as it is. */
    public boolean overrules(Autoscaler autoscaler) {
        return !present.getOrDefault(autoscaler.guardAnnotation, "true").equals("true");
    }
}
