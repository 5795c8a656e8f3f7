package io.numaresources.rollout.state;

import io.numaresources.api.Names;
import io.numaresources.rollout.ObservedState;
import java.util.Optional;

/** A reason to touch nothing. Status is still kept true. */
public record ReconciliationHold(String reason, String message, boolean degraded) {
    public static Optional<ReconciliationHold> on(ObservedState observed) {
        if (Names.isPaused(observed.resource())) {
            return Optional.of(new ReconciliationHold(
                    "Paused",
                    "Nothing is changed or repaired until the annotation " + Names.PAUSE_ANNOTATION + " is removed.",
                    false));
        }
        return Optional.ofNullable(observed.rival())
                .map(rival -> new ReconciliationHold(
                        "AnotherSchedulerRuns",
                        "The Deployment %s in the namespace %s already runs this resource's scheduler, and two would race for the same pods. Delete it, or install the operator in that namespace."
                                .formatted(rival.name(), rival.namespace()),
                        true));
    }
}
