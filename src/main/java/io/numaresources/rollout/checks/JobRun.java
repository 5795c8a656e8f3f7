package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.numaresources.compat.RolloutReason;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.k8s.GoDuration;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.state.RolloutProgress;
import io.numaresources.rollout.state.StageOutcome;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The check that all stages which run a Job share: everything that can happen before its containers have a say. */
public final class JobRun {
    private JobRun() {}

    /** The deadline counts from the Job's creation, so time that the operator was away is not held against an image. */
    public static StageOutcome judge(
            ObservedState observed,
            RolloutProgress attempt,
            SchedulerSettings settings,
            Function<Pod, StageOutcome> judgePod) {
        String name = attempt.jobName();
        Job job = observed.jobs().stream()
                .filter(found -> found.getMetadata().getName().equals(name))
                .findFirst()
                .orElse(null);
        if (job == null) {
            return new StageOutcome.Waiting();
        }
        Optional<Pod> pod = observed.pods().stream()
                .filter(found -> name.equals(found.getMetadata().getLabels().get(SchedulerNames.JOB_LABEL)))
                .filter(found -> !found.isMarkedForDeletion())
                .max(Comparator.comparing(Timestamps::created));
        if (pod.isEmpty() && hasEnded(job)) {
            return new StageOutcome.Lost();
        }
        Optional<String> pullFailure = pod.flatMap(PodStatuses::pullFailure);
        if (pullFailure.isPresent()) {
            return StageOutcome.transientFault(
                    RolloutReason.ImagePullFailed,
                    "Cannot pull an image for %s: %s. Check spec.imageSpec, spec.defaultImageRepository and spec.imagePullSecrets."
                            .formatted(attempt.image().requested(), pullFailure.get()));
        }
        StageOutcome outcome = pod.map(judgePod).orElse(new StageOutcome.Waiting());
        boolean rejected = pod.filter(found ->
                        PodStatuses.isFinished(found) && found.getStatus().getMessage() != null)
                .isPresent();
        boolean running = pod.stream()
                .flatMap(found -> PodStatuses.containers(found).stream())
                .anyMatch(status -> PodStatuses.runningSince(status).isPresent());
        Duration allowed = settings.rolloutDeadline().plus(running ? settings.probeDeadline() : Duration.ZERO);
        if (rejected
                || (outcome instanceof StageOutcome.Waiting && observed.isPast(Timestamps.created(job), allowed))) {
            return StageOutcome.transientFault(
                    RolloutReason.ProbeNotStarted,
                    "The image %s could not be tried: %s. Check that a node can run pods with spec.nodeSelector and spec.tolerations."
                            .formatted(attempt.image().requested(), obstacle(observed, job, pod)));
        }
        return outcome;
    }

    /** A time-out if a container has run past the probe's deadline. */
    static StageOutcome waitFor(
            ObservedState observed, SchedulerSettings settings, ContainerStatus container, String task) {
        if (PodStatuses.runningSince(container)
                .filter(since -> observed.isPast(since, settings.probeDeadline()))
                .isEmpty()) {
            return new StageOutcome.Waiting();
        }
        return StageOutcome.transientFault(
                RolloutReason.ProbeTimedOut,
                "The image %s did not %s within %s. Check that spec.imageSpec names a scheduler, or raise spec.probeDeadline."
                        .formatted(settings.image(), task, GoDuration.format(settings.probeDeadline())));
    }

    private static String obstacle(ObservedState observed, Job job, Optional<Pod> pod) {
        return pod.map(found -> PodStatuses.obstacle(found)
                        .orElse(
                                PodStatuses.isFinished(found)
                                        ? "the log of its pod cannot be read"
                                        : "its pod did not start within spec.rolloutDeadline"))
                .or(() -> observed.diagnostics().warningAbout(job))
                .orElse("its Job got no pod");
    }

    private static boolean hasEnded(Job job) {
        return job.getStatus() != null
                && job.getStatus().getConditions().stream()
                        .anyMatch(condition -> Set.of("Complete", "Failed").contains(condition.getType())
                                && condition.getStatus().equals("True"));
    }
}
