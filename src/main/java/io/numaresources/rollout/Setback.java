package io.numaresources.rollout;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Reason;
import org.jspecify.annotations.Nullable;

/** Words the failure of a revision that has passed the probe. */
record Setback(SchedulerRevision failed, @Nullable SchedulerRevision lastGood) {
    Outcome.Failed of(String what, String why, boolean passing) {
        String kept = lastGood == null
                ? "There is no earlier revision to run."
                : "Rolled back to revision %s.".formatted(lastGood.name());
        String next = passing
                ? "It will be tried again."
                : "Correct the spec, or change the annotation %s to try it again."
                        .formatted(NUMAResourcesScheduler.RETRY_ANNOTATION);
        String message = "Revision %s (%s) %s: %s. %s %s"
                .formatted(failed.name(), failed.image().requested(), what, why, kept, next);
        return new Outcome.Failed(
                new Problem(lastGood == null ? Reason.RolloutFailed : Reason.RolledBack, message), passing);
    }
}
