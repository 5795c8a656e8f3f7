package io.numaresources.rollout;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.health.Conditions;
import java.time.Duration;
import java.util.List;

/**
 * What one pass does.
 *
 * @param objects to apply, in this order
 * @param obsolete to delete afterwards, if they exist
 * @param again when to look again, whether or not anything changes
 */
public record Plan(
        List<HasMetadata> objects,
        List<HasMetadata> obsolete,
        SchedulerStatus status,
        List<Step> steps,
        Duration again) {
    /** The status, for when the server has refused one of the objects. */
    public SchedulerStatus statusAfterRefusal(String message) {
        Condition degraded = Conditions.of(Conditions.DEGRADED, true, SchedulerConditions.APPLY_FAILED, message);
        List<Condition> conditions = requireNonNull(status.conditions()).stream()
                .map(condition -> condition.getType().equals(Conditions.DEGRADED) ? degraded : condition)
                .toList();
        return new SchedulerStatus(
                conditions,
                status.observedGeneration(),
                status.deployment(),
                status.schedulerName(),
                status.cacheResyncPeriod(),
                status.currentRevision(),
                status.lastGoodRevision(),
                status.previousRevision(),
                status.rollout(),
                status.relatedObjects(),
                null);
    }
}
