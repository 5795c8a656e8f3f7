package io.numaresources.autoscaling;

import io.fabric8.kubernetes.api.model.Condition;
import io.numaresources.health.Conditions;
import io.numaresources.k8s.ShortText;
import java.util.List;
import java.util.Optional;

/** The condition that tells whether a node autoscaler sees zones, and suggests it where that would help. */
public final class AutoscalingCondition {
    public static final String TYPE = "AutoscalingActive";

    private AutoscalingCondition() {}

    public static Condition of(
            Optional<Autoscaler> autoscaler, Placeholders.Plan plan, int guarded, List<String> overruled) {
        if (autoscaler.isEmpty()) {
            return plan.waiting().isEmpty()
                    ? Conditions.of(
                            TYPE, false, "Off", "spec.autoscaler is not set, so a node autoscaler does not see zones.")
                    : Conditions.of(
                            TYPE,
                            false,
                            "WouldHelp",
                            "Pods wait only for a NUMA zone, and an empty node would take them: %s. A node autoscaler adds none for them, as it goes by nodes' totals. If you run one, set spec.autoscaler to ClusterAutoscaler or Karpenter."
                                    .formatted(ShortText.some(plan.waiting())));
        }
        String message = "Nodes kept from scale-down: %d.".formatted(guarded - overruled.size())
                + (overruled.isEmpty()
                        ? ""
                        : " The pods of %s cannot move, but another's annotation lets the autoscaler remove them; delete it."
                                .formatted(ShortText.some(overruled)))
                + (plan.waiting().isEmpty()
                        ? ""
                        : " Placeholders ask for nodes for %s; if none comes, see their Events."
                                .formatted(ShortText.some(plan.waiting())));
        return plan.givenUp().isEmpty()
                ? Conditions.of(TYPE, true, autoscaler.get().name(), message)
                : Conditions.of(
                        TYPE,
                        true,
                        "NewNodesDidNotHelp",
                        "%s For half an hour no node is asked for %s, as new ones had no zone for them %d times. If other pods did not take those, give them a nodeSelector for a pool with larger zones."
                                .formatted(message, ShortText.some(plan.givenUp()), Placeholders.MOST_ROUNDS));
    }

    public static Condition failed(String answer) {
        return Conditions.of(
                TYPE,
                false,
                "Refused",
                "The API server refused a placeholder or a node's annotation: " + answer
                        + ". Check the operator's role, and its namespace's quotas and policies.");
    }

    public static boolean deservesWarning(Condition condition) {
        return List.of("Refused", "NewNodesDidNotHelp").contains(condition.getReason());
    }
}
