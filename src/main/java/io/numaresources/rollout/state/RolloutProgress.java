package io.numaresources.rollout.state;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRollout;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.Digest;
import io.numaresources.render.scheduler.SchedulerNames;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One rollout, as recorded in status.
 *
 * @param revision empty until the image is identified
 * @param failure the last one, which stays in view while a transient fault is retried
 */
public record RolloutProgress(
        RolloutStage stage,
        Instant since,
        String inputs,
        SchedulerImage image,
        String revision,
        long failures,
        @Nullable RolloutProblem failure,
        @Nullable Instant retryAt) {
    private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
    private static final int MAX_DOUBLINGS = 4;

    static RolloutProgress begin(SchedulerSettings settings, String inputs, Instant now) {
        return new RolloutProgress(
                RolloutStage.Identifying,
                seconds(now),
                inputs,
                SchedulerImage.unprobed(settings.image().toString()),
                "",
                0,
                null,
                null);
    }

    /** Empty if the record is not one that this release understands, which starts the rollout afresh. */
    static Optional<RolloutProgress> from(SchedulerRollout stored) {
        RolloutProblem failure = named(RolloutReason.values(), stored.reason())
                .map(reason -> new RolloutProblem(reason, requireNonNullElse(stored.message(), "")))
                .orElse(null);
        return named(RolloutStage.values(), stored.stage())
                .filter(stage -> stage != RolloutStage.Failed || failure != null)
                .map(stage -> new RolloutProgress(
                        stage,
                        Timestamps.parse(stored.since()),
                        requireNonNullElse(stored.inputs(), ""),
                        requireNonNullElse(stored.image(), SchedulerImage.unprobed("")),
                        requireNonNullElse(stored.revision(), ""),
                        requireNonNullElse(stored.failures(), 0L),
                        failure,
                        stored.retryAt() == null ? null : Timestamps.parse(stored.retryAt())));
    }

    public SchedulerRollout stored() {
        return new SchedulerRollout(
                stage.name(),
                since.toString(),
                inputs,
                image,
                revision.isEmpty() ? null : revision,
                failures == 0 ? null : failures,
                failure == null ? null : failure.reason().name(),
                failure == null ? null : failure.message(),
                retryAt == null ? null : retryAt.toString());
    }

    RolloutProgress entering(RolloutStage next, Instant now) {
        // A verdict against the image is overturned once the probe has passed.
        boolean overturned = next == RolloutStage.Trial
                && failure != null
                && failure.reason() != RolloutReason.ImageChanged
                && failure.reason().isVerdict();
        return new RolloutProgress(
                next, seconds(now), inputs, image, revision, failures, overturned ? null : failure, null);
    }

    RolloutProgress trying(SchedulerImage found, String rendered) {
        return new RolloutProgress(stage, since, inputs, found, rendered, failures, failure, retryAt);
    }

    RolloutProgress failed(RolloutProblem problem, boolean isTransient, Instant now) {
        Duration wait = FIRST_RETRY.multipliedBy(1L << Math.clamp(failures, 0, MAX_DOUBLINGS));
        return new RolloutProgress(
                RolloutStage.Failed,
                seconds(now),
                inputs,
                image,
                revision,
                failures + 1,
                problem,
                isTransient ? seconds(now).plus(wait) : null);
    }

    /** Differs for every run of every stage, so that no Job's result is taken for another's. */
    public String jobName() {
        String prefix = stage == RolloutStage.Trial ? SchedulerNames.TRIAL : SchedulerNames.PROBE;
        return prefix + "-" + Digest.of(List.of(stage, since.toString(), inputs, revision, image.lacks()));
    }

    private static Instant seconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS);
    }

    private static <E extends Enum<E>> Optional<E> named(E[] values, @Nullable String name) {
        return Stream.of(values).filter(value -> value.name().equals(name)).findFirst();
    }
}
