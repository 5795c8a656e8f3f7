package io.numaresources.rollout.state;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import org.jspecify.annotations.Nullable;

/** The message for a revision that fails after it has passed the probe. */
public record RolloutFailure(
        SchedulerRevision failed, @Nullable SchedulerRevision lastGood) {
    public StageOutcome.Failed of(String what, String why, boolean isTransient) {
        String next = isTransient
                ? "It will be tried again."
                : "Correct the spec, or change the annotation %s to try it again."
                        .formatted(NUMAResourcesScheduler.RETRY_ANNOTATION);
        return worded(what, why, next, isTransient);
    }

    /** For a failure that no change of the spec fixes. The advice is in whole sentences. */
    public StageOutcome.Failed advising(String what, String why, String advice) {
        String next = "%s Then change the annotation %s to try it again."
                .formatted(advice, NUMAResourcesScheduler.RETRY_ANNOTATION);
        return worded(what, why, next, false);
    }

    private StageOutcome.Failed worded(String what, String why, String next, boolean isTransient) {
        String kept = lastGood == null
                ? "There is no earlier revision to run."
                : "Rolled back to revision %s.".formatted(lastGood.name());
        String message = "Revision %s (%s) %s: %s. %s %s"
                .formatted(failed.name(), failed.image().requested(), what, why, kept, next);
        return new StageOutcome.Failed(
                new RolloutProblem(lastGood == null ? RolloutReason.RolloutFailed : RolloutReason.RolledBack, message),
                isTransient);
    }
}
