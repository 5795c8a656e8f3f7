package io.numaresources.rollout;

import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Reason;
import io.numaresources.compat.Release;
import io.numaresources.render.scheduler.Candidate;
import java.util.Optional;

/** How a stage stands. */
sealed interface Outcome {
    record Waiting() implements Outcome {}

    /** The stage is passed, with what is now known of the image. */
    record Passed(SchedulerImage image) implements Outcome {}

    /** The stage must run again: its Job ended and left no pod to judge by. */
    record Lost() implements Outcome {}

    /** The image lacks something that was only a default of ours, so it gets a configuration without that. */
    record Learned(SchedulerImage image) implements Outcome {}

    /** The stage has failed. A passing fault is retried; any other waits for a change. */
    record Failed(Problem problem, boolean passing) implements Outcome {}

    static Outcome refused(Reason reason, String message) {
        return new Failed(new Problem(reason, message), false);
    }

    static Outcome passingFault(Reason reason, String message) {
        return new Failed(new Problem(reason, message), true);
    }

    /** Early builds of a release lack what later ones have, and a version does not always tell which this is. */
    static Optional<Outcome> lesson(Candidate candidate, String error) {
        return ErrorLine.unknownFeatures(error).stream()
                .filter(feature -> feature.equals(Release.TOPOLOGY_PLUGIN)
                        ? candidate.fit().capabilities().hasPlugin()
                        : candidate.fit().arguments().stream()
                                .anyMatch(argument -> argument.path().equals(feature) && argument.askedBy() == null))
                .findFirst()
                .map(feature -> new Learned(candidate.image().lacking(feature)));
    }
}
