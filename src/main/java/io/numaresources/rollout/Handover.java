package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.GoDuration;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.Problem;
import io.numaresources.render.scheduler.Candidate;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Judges the Deployment while it moves to a new revision. */
final class Handover {
    private Handover() {}

    static Outcome judge(Observed observed, Attempt attempt, Candidate candidate, Setback setback, int replicas) {
        Revision revision = candidate.revision();
        Duration deadline = candidate.settings().rolloutDeadline();
        if (!observed.deploys(revision)) {
            // Time before the Deployment is set, with the operator away, must not use up the deadline.
            return observed.isPast(attempt.since(), deadline.dividedBy(2)) ? new Outcome.Lost() : new Outcome.Waiting();
        }
        List<Pod> pods = observed.podsOf(revision);
        Optional<Problem> mismatch = ImagePin.mismatch(candidate.image(), pods);
        if (mismatch.isPresent()) {
            return new Outcome.Failed(mismatch.get(), true);
        }
        Optional<String> crash = pods.stream()
                .flatMap(Crash::in)
                .filter(found -> found.isRepeated() && !found.time().isBefore(attempt.since()))
                .findFirst()
                .map(found -> found.describe(observed.evidence()));
        if (crash.isPresent()) {
            return setback.of("crashed", crash.get(), ErrorLine.blamesOutage(crash.get()));
        }

        boolean late = isLate(observed, attempt, pods, deadline, replicas);
        boolean inCharge = pods.size() == observed.schedulerPods().size()
                && Leadership.leader(observed, SchedulerNames.LEASE, pods).isPresent();
        // A revision that binds is not given up for a replica that cannot start: status reports that one.
        if (replicas == 0
                || (inCharge && (late || pods.stream().filter(Pods::isReady).count() >= replicas))) {
            return new Outcome.Passed(candidate.image());
        }
        if (!late) {
            return new Outcome.Waiting();
        }
        String why = why(observed, pods);
        boolean passing = pods.stream().anyMatch(Pods::awaitsContainer) || ErrorLine.blamesOutage(why);
        return setback.of("missed its deadline of " + GoDuration.format(deadline), why, passing);
    }

    /** Pods are replaced one at a time, and each gets the whole deadline. */
    private static boolean isLate(Observed observed, Attempt attempt, List<Pod> pods, Duration deadline, int replicas) {
        Instant latest = pods.stream().map(Times::created).reduce(attempt.since(), (a, b) -> a.isAfter(b) ? a : b);
        return observed.isPast(latest, deadline)
                || observed.isPast(attempt.since(), deadline.multipliedBy(replicas + 1L));
    }

    private static String why(Observed observed, List<Pod> pods) {
        return Diagnosis.fault(observed, pods)
                .or(() -> pods.stream()
                        .min(Comparator.comparing(Pods::isReady))
                        .map(pod -> Diagnosis.stall(pod, observed.evidence())))
                .orElse("the Deployment made no pod");
    }
}
