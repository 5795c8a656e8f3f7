package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.k8s.GoDuration;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.state.RolloutFailure;
import io.numaresources.rollout.state.StageOutcome;
import io.numaresources.rollout.status.PodDiagnosis;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The check of the pod that runs a revision for real, under a scheduler name that no workload uses. */
public final class TrialRun {
    private static final String FAILED = "failed its trial run";

    private TrialRun() {}

    public static StageOutcome judge(
            ObservedState observed, RevisionInputs candidate, RolloutFailure failure, Pod pod) {
        Optional<RolloutProblem> mismatch = ImagePin.mismatch(candidate.image(), List.of(pod));
        if (mismatch.isPresent()) {
            return new StageOutcome.Failed(mismatch.get(), true);
        }
        // A Job does not restart a container that exits with 0.
        Optional<String> crash = ContainerCrash.in(pod)
                .filter(found -> found.isRepeated() || found.end().getExitCode() == 0)
                .findFirst()
                .map(found -> found.describe(observed.diagnostics()));
        if (crash.isPresent()) {
            return StageOutcome.lesson(candidate, crash.get()).orElseGet(() -> failed(failure, crash.get()));
        }
        if (SchedulerLeaderStatus.leader(observed, SchedulerSettings.TRIAL_NAME, List.of(pod))
                .isPresent()) {
            return new StageOutcome.Passed(candidate.image());
        }
        Duration deadline = candidate.settings().rolloutDeadline();
        boolean started = !PodStatuses.containers(pod).isEmpty() && !PodStatuses.awaitsContainer(pod);
        if (started && observed.isPast(Timestamps.created(pod), deadline)) {
            MissingPermissions permissions = new MissingPermissions(observed);
            List<Permission> missing = permissions.loggedBy(pod);
            if (!missing.isEmpty()) {
                String fix = MissingPermissions.fix(
                        missing, candidate.revision().content().rules());
                return failure.advising(FAILED, "it lacks a permission", permissions.describe(missing) + " " + fix);
            }
            String why = PodDiagnosis.fault(pod, observed.diagnostics())
                    .orElseGet(() -> PodDiagnosis.stall(pod, observed.diagnostics()));
            return failed(failure, "after " + GoDuration.format(deadline) + ", " + why);
        }
        return new StageOutcome.Waiting();
    }

    private static StageOutcome failed(RolloutFailure failure, String why) {
        return failure.of(FAILED, why, ErrorLine.blamesOutage(why));
    }
}
