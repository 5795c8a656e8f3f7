package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Kubernetes' rule for label selectors. */
public final class LabelSelectors {
    private LabelSelectors() {}

    /** An absent selector matches nothing, and an empty one everything. */
    public static boolean matches(@Nullable LabelSelector selector, Map<String, String> labels) {
        return selector != null
                && labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                && selector.getMatchExpressions().stream()
                        .allMatch(rule -> NodeMatching.allHold(
                                List.of(new NodeSelectorRequirement(
                                        rule.getKey(), rule.getOperator(), rule.getValues())),
                                labels));
    }
}
