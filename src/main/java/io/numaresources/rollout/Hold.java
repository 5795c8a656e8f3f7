package io.numaresources.rollout;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import java.util.Optional;

/** A reason to touch nothing. Status is still kept true. */
record Hold(String reason, String message, boolean degraded) {
    static Optional<Hold> on(Observed observed) {
        NUMAResourcesScheduler resource = observed.resource();
        if (resource.annotation(Names.PAUSE_ANNOTATION).equals("enabled")) {
            return Optional.of(new Hold(
                    "Paused",
                    "Nothing is changed or repaired until the annotation " + Names.PAUSE_ANNOTATION + " is removed.",
                    false));
        }
        return Optional.ofNullable(observed.rival())
                .map(rival -> new Hold(
                        "AnotherSchedulerRuns",
                        "The Deployment %s in the namespace %s already runs this resource's scheduler, and two would race for the same pods. Delete it, or install the operator in that namespace."
                                .formatted(rival.name(), rival.namespace()),
                        true));
    }
}
