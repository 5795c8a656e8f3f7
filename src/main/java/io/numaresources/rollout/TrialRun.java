package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.GoDuration;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Settings;
import io.numaresources.render.scheduler.Candidate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Judges the pod that runs a revision for real, under a scheduler name that no workload uses. */
final class TrialRun {
    private static final String FAILED = "failed its trial run";

    private TrialRun() {}

    static Outcome judge(Observed observed, Candidate candidate, Setback setback, Pod pod) {
        Optional<Problem> mismatch = ImagePin.mismatch(candidate.image(), List.of(pod));
        if (mismatch.isPresent()) {
            return new Outcome.Failed(mismatch.get(), true);
        }
        // A Job does not restart a container that exits with 0.
        Optional<String> crash = Crash.in(pod)
                .filter(found -> found.isRepeated() || found.end().getExitCode() == 0)
                .findFirst()
                .map(found -> found.describe(observed.evidence()));
        if (crash.isPresent()) {
            return Outcome.lesson(candidate, crash.get()).orElseGet(() -> failed(setback, crash.get()));
        }
        if (Leadership.leader(observed, Settings.TRIAL_NAME, List.of(pod)).isPresent()) {
            return new Outcome.Passed(candidate.image());
        }
        Duration deadline = candidate.settings().rolloutDeadline();
        boolean started = !Pods.containers(pod).isEmpty() && !Pods.awaitsContainer(pod);
        if (started && observed.isPast(Times.created(pod), deadline)) {
            MissingPermissions permissions = new MissingPermissions(observed);
            List<Permission> missing = permissions.loggedBy(pod);
            if (!missing.isEmpty()) {
                String fix = MissingPermissions.fix(
                        missing, candidate.revision().content().rules());
                return setback.advising(FAILED, "it lacks a permission", permissions.describe(missing) + " " + fix);
            }
            String why = Diagnosis.fault(pod, observed.evidence())
                    .orElseGet(() -> Diagnosis.stall(pod, observed.evidence()));
            return failed(setback, "after " + GoDuration.format(deadline) + ", " + why);
        }
        return new Outcome.Waiting();
    }

    private static Outcome failed(Setback setback, String why) {
        return setback.of(FAILED, why, ErrorLine.blamesOutage(why));
    }
}
