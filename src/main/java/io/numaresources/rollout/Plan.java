package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.SchedulerStatus;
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
    public boolean isRollingOut() {
        return status.rollout() != null
                && !Stage.Failed.name().equals(status.rollout().stage());
    }
}
