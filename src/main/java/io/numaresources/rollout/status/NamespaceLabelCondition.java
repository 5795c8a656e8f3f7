package io.numaresources.rollout.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.numaresources.api.Names;
import io.numaresources.health.Conditions;
import io.numaresources.render.scheduler.SchedulerNamePolicy;
import io.numaresources.rollout.RolloutContext;
import io.numaresources.rollout.state.RolloutState;

/** The condition that tells what becomes of the pods of a labelled namespace. */
public final class NamespaceLabelCondition {
    public static final String TYPE = "NamespaceLabelActive";

    private static final String LABEL = Names.SCHEDULER_LABEL + "=enabled";

    private NamespaceLabelCondition() {}

    static Condition refused(String answer) {
        return Conditions.of(
                TYPE, false, "PolicyRefused", "The API server refused the policy for labelled namespaces: " + answer);
    }

    static Condition of(RolloutContext context, RolloutState state) {
        if (SchedulerNamePolicy.apiVersion(context.observed.renderContext().platform())
                .isEmpty()) {
            return Conditions.of(
                    TYPE,
                    false,
                    "KyvernoPolicyNeeded",
                    "This server has no MutatingAdmissionPolicy, which came with Kubernetes 1.36. The namespace label %s works only if Kyverno runs the kyverno-policy.yaml of this release."
                            .formatted(LABEL));
        }
        return context.nameForLabelledNamespaces(state)
                .map(name -> Conditions.of(
                        TYPE,
                        true,
                        "MutatingAdmissionPolicy",
                        "In namespaces labelled %s, new pods that name no scheduler get %s.".formatted(LABEL, name)))
                .orElseGet(
                        () -> Conditions.of(
                                TYPE,
                                false,
                                "NoScheduler",
                                "No scheduler of ours runs, or it is being renamed, so the pods of labelled namespaces go to the default one."));
    }
}
