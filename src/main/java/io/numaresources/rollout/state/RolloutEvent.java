package io.numaresources.rollout.state;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.RolloutReason;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something that a rollout has just done, for an Event and a counter. */
public record RolloutEvent(String reason, String message, boolean warning) {
    public static final RolloutEvent MISNAMED = new RolloutEvent(
            "IncorrectNUMAResourcesSchedulerResourceName",
            "This resource is ignored. Create it again under the name " + NUMAResourcesScheduler.NAME + ".",
            true);

    static final String ROLLED_OUT = "RolledOut";

    /** Every reason that a step can have. */
    public static List<String> reasons() {
        return Stream.of(
                        Stream.of(RolloutStage.values())
                                .filter(stage -> stage != RolloutStage.Failed)
                                .map(RolloutStage::name),
                        Stream.of(ROLLED_OUT),
                        Stream.of(RolloutReason.values()).map(RolloutReason::name))
                .flatMap(names -> names)
                .toList();
    }

    public static Optional<RolloutEvent> between(RolloutState before, RolloutState after) {
        SchedulerFallback fallback = after.fallback();
        if (fallback != null && !fallback.equals(before.fallback())) {
            return Optional.of(new RolloutEvent(RolloutReason.DefaultImageFailed.name(), fallback.message(), true));
        }
        RolloutProgress attempt = after.attempt();
        SchedulerRevision good = after.lastGood();
        if (attempt == null) {
            boolean promoted = before.isAt(RolloutStage.RollingOut) && good != null && !good.equals(before.lastGood());
            return Optional.ofNullable(good)
                    .filter(_ -> promoted)
                    .map(revision -> new RolloutEvent(
                            ROLLED_OUT,
                            "Revision %s (%s) is rolled out."
                                    .formatted(revision.name(), revision.image().version()),
                            false));
        }
        if (attempt.equals(before.attempt())) {
            return Optional.empty();
        }
        return Optional.of(
                attempt.stage() == RolloutStage.Failed && attempt.failure() != null
                        ? new RolloutEvent(
                                attempt.failure().reason().name(),
                                attempt.failure().message(),
                                true)
                        : new RolloutEvent(attempt.stage().name(), describe(attempt), false));
    }

    public static String describe(RolloutProgress attempt) {
        SchedulerImage image = attempt.image();
        return switch (attempt.stage()) {
            case Identifying -> "Asking %s for its version.".formatted(image.requested());
            case Probing ->
                "Trying the configuration of revision %s on %s (%s)."
                        .formatted(attempt.revision(), image.requested(), image.version());
            case Trial -> "Running revision %s under a private scheduler name.".formatted(attempt.revision());
            case RollingOut -> "Replacing the scheduler's pods with revision %s.".formatted(attempt.revision());
            case Failed -> "";
        };
    }
}
