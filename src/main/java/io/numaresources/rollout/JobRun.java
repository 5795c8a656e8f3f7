package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.numaresources.api.GoDuration;
import io.numaresources.compat.Reason;
import io.numaresources.compat.Settings;
import io.numaresources.render.scheduler.SchedulerNames;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What the stages that run a Job have in common: everything that can happen before its containers have a say. */
final class JobRun {
    private JobRun() {}

    /** The deadline counts from the Job's creation, so time that the operator was away is not held against an image. */
    static Outcome judge(Observed observed, Attempt attempt, Settings settings, Function<Pod, Outcome> judgePod) {
        String name = attempt.jobName();
        Job job = observed.jobs().stream()
                .filter(found -> found.getMetadata().getName().equals(name))
                .findFirst()
                .orElse(null);
        if (job == null) {
            return new Outcome.Waiting();
        }
        Optional<Pod> pod = observed.pods().stream()
                .filter(found -> name.equals(found.getMetadata().getLabels().get(SchedulerNames.JOB_LABEL)))
                .filter(found -> !found.isMarkedForDeletion())
                .max(Comparator.comparing(Times::created));
        if (pod.isEmpty() && hasEnded(job)) {
            return new Outcome.Lost();
        }
        Optional<String> pullFailure = pod.flatMap(Pods::pullFailure);
        if (pullFailure.isPresent()) {
            return Outcome.passingFault(
                    Reason.ImagePullFailed,
                    "Cannot pull an image for %s: %s. Check spec.imageSpec, spec.defaultImageRepository and spec.imagePullSecrets."
                            .formatted(attempt.image().requested(), pullFailure.get()));
        }
        Outcome outcome = pod.map(judgePod).orElse(new Outcome.Waiting());
        boolean rejected = pod.filter(
                        found -> Pods.isFinished(found) && found.getStatus().getMessage() != null)
                .isPresent();
        boolean running = pod.stream()
                .flatMap(found -> Pods.containers(found).stream())
                .anyMatch(status -> Pods.runningSince(status).isPresent());
        Duration allowed = settings.rolloutDeadline().plus(running ? settings.probeDeadline() : Duration.ZERO);
        if (rejected || (outcome instanceof Outcome.Waiting && observed.isPast(Times.created(job), allowed))) {
            return Outcome.passingFault(
                    Reason.ProbeNotStarted,
                    "The image %s could not be tried: %s. Check that a node can run pods with spec.nodeSelector and spec.tolerations."
                            .formatted(attempt.image().requested(), obstacle(observed, job, pod)));
        }
        return outcome;
    }

    /** A time-out if a container has run past the probe's deadline. */
    static Outcome waitFor(Observed observed, Settings settings, ContainerStatus container, String task) {
        if (Pods.runningSince(container)
                .filter(since -> observed.isPast(since, settings.probeDeadline()))
                .isEmpty()) {
            return new Outcome.Waiting();
        }
        return Outcome.passingFault(
                Reason.ProbeTimedOut,
                "The image %s did not %s within %s. Check that spec.imageSpec names a scheduler, or raise spec.probeDeadline."
                        .formatted(settings.image(), task, GoDuration.format(settings.probeDeadline())));
    }

    private static String obstacle(Observed observed, Job job, Optional<Pod> pod) {
        return pod.map(found -> Pods.obstacle(found)
                        .orElse(
                                Pods.isFinished(found)
                                        ? "the log of its pod cannot be read"
                                        : "its pod did not start within spec.rolloutDeadline"))
                .or(() -> observed.evidence().warningAbout(job))
                .orElse("its Job got no pod");
    }

    private static boolean hasEnded(Job job) {
        return job.getStatus() != null
                && job.getStatus().getConditions().stream()
                        .anyMatch(condition -> Set.of("Complete", "Failed").contains(condition.getType())
                                && condition.getStatus().equals("True"));
    }
}
