package io.numaresources.rollout;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Reason;
import org.jspecify.annotations.Nullable;

/** Words the failure of a revision that has passed the probe. */
record Setback(SchedulerRevision failed, @Nullable SchedulerRevision lastGood) {
    Outcome.Failed of(String what, String why, boolean passing) {
        String next = passing
                ? "It will be tried again."
                : "Correct the spec, or change the annotation %s to try it again."
                        .formatted(NUMAResourcesScheduler.RETRY_ANNOTATION);
        return worded(what, why, next, passing);
    }

    /** For a failure that no change of the spec mends. The advice is in whole sentences. */
    Outcome.Failed advising(String what, String why, String advice) {
        String next = "%s Then change the annotation %s to try it again."
                .formatted(advice, NUMAResourcesScheduler.RETRY_ANNOTATION);
        return worded(what, why, next, false);
    }

    private Outcome.Failed worded(String what, String why, String next, boolean passing) {
        String kept = lastGood == null
                ? "There is no earlier revision to run."
                : "Rolled back to revision %s.".formatted(lastGood.name());
        String message = "Revision %s (%s) %s: %s. %s %s"
                .formatted(failed.name(), failed.image().requested(), what, why, kept, next);
        return new Outcome.Failed(
                new Problem(lastGood == null ? Reason.RolloutFailed : Reason.RolledBack, message), passing);
    }
}
