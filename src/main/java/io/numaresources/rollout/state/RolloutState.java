package io.numaresources.rollout.state;

import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.api.SchedulerStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a rollout remembers. It lives in status, so a restart at any point leads to the same decision. */
public record RolloutState(
        @Nullable SchedulerRevision lastGood,
        @Nullable SchedulerRevision previous,
        @Nullable RolloutProgress attempt,
        @Nullable SchedulerFallback fallback) {
    public static RolloutState recordedIn(@Nullable SchedulerStatus status) {
        if (status == null) {
            return new RolloutState(null, null, null, null);
        }
        RolloutProgress attempt = Optional.ofNullable(status.rollout())
                .flatMap(RolloutProgress::from)
                .orElse(null);
        return new RolloutState(status.lastGoodRevision(), status.previousRevision(), attempt, status.fallback());
    }

    RolloutState with(@Nullable RolloutProgress next) {
        return new RolloutState(lastGood, previous, next, fallback);
    }

    RolloutState withRevisions(@Nullable SchedulerRevision good, @Nullable SchedulerRevision before) {
        return new RolloutState(good, before, attempt, fallback);
    }

    RolloutState withFallback(@Nullable SchedulerFallback next) {
        return new RolloutState(lastGood, previous, attempt, next);
    }

    public boolean isAt(RolloutStage stage) {
        return attempt != null && attempt.stage() == stage;
    }
}
