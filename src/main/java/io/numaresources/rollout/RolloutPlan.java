package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.rollout.state.RolloutEvent;
import io.numaresources.rollout.state.RolloutStage;
import java.time.Duration;
import java.util.List;

/**
 * The writes, the status and the Events of one reconciliation.
 *
 * @param objects to apply, in this order
 * @param obsolete to delete afterwards, if they exist
 * @param again when to look again, whether or not anything changes
 */
public record RolloutPlan(
        List<HasMetadata> objects,
        List<HasMetadata> obsolete,
        SchedulerStatus status,
        List<RolloutEvent> steps,
        Duration again) {
    public boolean isRollingOut() {
        return status.rollout() != null
                && !RolloutStage.Failed.name().equals(status.rollout().stage());
    }
}
