package io.numaresources.rollout.status;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.health.Conditions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The status of a pass that could not be completed. */
public final class FailedReconciliation {
    private FailedReconciliation() {}

    /** The server has rejected one of the planned objects. */
    public static SchedulerStatus rejected(SchedulerStatus planned, String answer) {
        return with(planned, Conditions.of(Conditions.DEGRADED, true, "ApplyFailed", answer));
    }

    /** The server has rejected the policy for labelled namespaces, and nothing else. */
    public static SchedulerStatus policyRefused(SchedulerStatus planned, String answer) {
        return with(planned, NamespaceLabelCondition.refused(answer));
    }

    /** No plan could be made. What was recorded stays, so that the rollout goes on where it was. */
    public static SchedulerStatus undecided(@Nullable SchedulerStatus recorded, RuntimeException cause) {
        SchedulerStatus empty =
                new SchedulerStatus(null, null, null, null, null, null, null, null, null, null, null, null);
        String message =
                "The operator cannot judge the scheduler, so the other conditions may be out of date: " + cause;
        return with(
                requireNonNullElse(recorded, empty),
                Conditions.of(Conditions.DEGRADED, true, "InternalError", message));
    }

    private static SchedulerStatus with(SchedulerStatus status, Condition replacement) {
        Stream<Condition> others = Stream.ofNullable(status.conditions())
                .flatMap(List::stream)
                .filter(condition -> !condition.getType().equals(replacement.getType()));
        return new SchedulerStatus(
                Stream.concat(others, Stream.of(replacement)).toList(),
                status.observedGeneration(),
                status.deployment(),
                status.schedulerName(),
                status.cacheResyncPeriod(),
                status.currentRevision(),
                status.lastGoodRevision(),
                status.previousRevision(),
                status.rollout(),
                status.fallback(),
                status.relatedObjects(),
                null);
    }
}
