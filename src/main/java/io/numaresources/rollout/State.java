package io.numaresources.rollout;

import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.api.SchedulerStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a rollout remembers. It lives in status, so a restart at any point leads to the same decision. */
record State(
        @Nullable SchedulerRevision lastGood,
        @Nullable SchedulerRevision previous,
        @Nullable Attempt attempt,
        @Nullable SchedulerFallback fallback) {
    static State recordedIn(@Nullable SchedulerStatus status) {
        if (status == null) {
            return new State(null, null, null, null);
        }
        Attempt attempt =
                Optional.ofNullable(status.rollout()).flatMap(Attempt::from).orElse(null);
        return new State(status.lastGoodRevision(), status.previousRevision(), attempt, status.fallback());
    }

    State with(@Nullable Attempt next) {
        return new State(lastGood, previous, next, fallback);
    }

    State withRevisions(@Nullable SchedulerRevision good, @Nullable SchedulerRevision before) {
        return new State(good, before, attempt, fallback);
    }

    State withFallback(@Nullable SchedulerFallback next) {
        return new State(lastGood, previous, attempt, next);
    }

    boolean isAt(Stage stage) {
        return attempt != null && attempt.stage() == stage;
    }
}
