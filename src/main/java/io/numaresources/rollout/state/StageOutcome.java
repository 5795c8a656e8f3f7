package io.numaresources.rollout.state;

import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.compat.SchedulerRelease;
import io.numaresources.render.scheduler.RevisionInputs;
import java.util.Optional;

/** The outcome of a stage's check. */
public sealed interface StageOutcome {
    record Waiting() implements StageOutcome {}

    /** The stage is passed, with what is now known of the image. */
    record Passed(SchedulerImage image) implements StageOutcome {}

    /** The stage must run again: its Job ended and left no pod to judge by. */
    record Lost() implements StageOutcome {}

    /** The image lacks something that was only a default of ours, so it is tried again without that. */
    record Learned(SchedulerImage image) implements StageOutcome {}

    /** The stage has failed. A transient fault is retried; any other waits for a change. */
    record Failed(RolloutProblem problem, boolean isTransient) implements StageOutcome {}

    static StageOutcome rejected(RolloutReason reason, String message) {
        return new Failed(new RolloutProblem(reason, message), false);
    }

    static StageOutcome transientFault(RolloutReason reason, String message) {
        return new Failed(new RolloutProblem(reason, message), true);
    }

    /** Early builds of a release lack what later ones have, and a version does not always tell which this is. */
    static Optional<StageOutcome> lesson(RevisionInputs candidate, String error) {
        return ErrorLine.unknownFeatures(error).stream()
                .filter(feature -> feature.equals(SchedulerRelease.TOPOLOGY_PLUGIN)
                        ? candidate.fit().capabilities().hasPlugin()
                        : candidate.fit().arguments().stream()
                                .anyMatch(argument -> argument.path().equals(feature) && argument.askedBy() == null))
                .findFirst()
                .map(feature -> new Learned(candidate.image().lacking(feature)));
    }
}
