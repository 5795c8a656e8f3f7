package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.k8s.GoDuration;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.state.RolloutFailure;
import io.numaresources.rollout.state.RolloutProgress;
import io.numaresources.rollout.state.StageOutcome;
import io.numaresources.rollout.status.PodDiagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The check of the Deployment while it moves to a new revision. */
public final class DeploymentRolloutCheck {
    private DeploymentRolloutCheck() {}

    public static StageOutcome judge(
            ObservedState observed,
            RolloutProgress attempt,
            RevisionInputs candidate,
            RolloutFailure failure,
            int replicas) {
        Revision revision = candidate.revision();
        Duration deadline = candidate.settings().rolloutDeadline();
        if (!observed.deploys(revision)) {
            // Time before the Deployment is set, with the operator away, must not use up the deadline.
            return observed.isPast(attempt.since(), deadline.dividedBy(2))
                    ? new StageOutcome.Lost()
                    : new StageOutcome.Waiting();
        }
        List<Pod> pods = observed.podsOf(revision);
        Optional<RolloutProblem> mismatch = ImagePin.mismatch(candidate.image(), pods);
        if (mismatch.isPresent()) {
            return new StageOutcome.Failed(mismatch.get(), true);
        }
        Optional<String> crash = pods.stream()
                .flatMap(ContainerCrash::in)
                .filter(found -> found.isRepeated() && !found.time().isBefore(attempt.since()))
                .findFirst()
                .map(found -> found.describe(observed.diagnostics()));
        if (crash.isPresent()) {
            return failure.of("crashed", crash.get(), ErrorLine.blamesOutage(crash.get()));
        }

        boolean late = isLate(observed, attempt, pods, deadline, replicas);
        boolean inCharge = pods.size() == observed.schedulerPods().size()
                && SchedulerLeaderStatus.leader(observed, SchedulerNames.LEASE, pods)
                        .isPresent();
        // A revision that binds is not given up for a replica that cannot start: status reports that one.
        if (replicas == 0
                || (inCharge
                        && (late || pods.stream().filter(PodStatuses::isReady).count() >= replicas))) {
            return new StageOutcome.Passed(candidate.image());
        }
        if (!late) {
            return new StageOutcome.Waiting();
        }
        String why = why(observed, pods);
        boolean isTransient = pods.stream().anyMatch(PodStatuses::awaitsContainer) || ErrorLine.blamesOutage(why);
        return failure.of("missed its deadline of " + GoDuration.format(deadline), why, isTransient);
    }

    /** Pods are replaced one at a time, and each gets the whole deadline. */
    private static boolean isLate(
            ObservedState observed, RolloutProgress attempt, List<Pod> pods, Duration deadline, int replicas) {
        Instant latest = pods.stream().map(Timestamps::created).reduce(attempt.since(), (a, b) -> a.isAfter(b) ? a : b);
        return observed.isPast(latest, deadline)
                || observed.isPast(attempt.since(), deadline.multipliedBy(replicas + 1L));
    }

    private static String why(ObservedState observed, List<Pod> pods) {
        return PodDiagnosis.fault(observed, pods)
                .or(() -> pods.stream()
                        .min(Comparator.comparing(PodStatuses::isReady))
                        .map(pod -> PodDiagnosis.stall(pod, observed.diagnostics())))
                .orElse("the Deployment made no pod");
    }
}
