package io.numaresources.rollout.state;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.CheckResult;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.rollout.DefaultImage;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.RolloutContext;
import io.numaresources.rollout.checks.ConfigurationProbe;
import io.numaresources.rollout.checks.ContainerCrash;
import io.numaresources.rollout.checks.DeploymentRolloutCheck;
import io.numaresources.rollout.checks.JobRun;
import io.numaresources.rollout.checks.SchedulerLeaderStatus;
import io.numaresources.rollout.checks.TrialRun;
import io.numaresources.rollout.checks.VersionProbe;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state machine: identify, probe, trial, roll out, and back to the last good revision on any failure. */
public final class RolloutStateMachine {
    /** A revision that starts to crash this soon after its rollout is blamed for it. Later, the cluster is. */
    public static final Duration PROBATION = Duration.ofMinutes(10);

    private final RolloutContext context;
    private final ObservedState observed;

    public RolloutStateMachine(RolloutContext context) {
        this.context = context;
        this.observed = context.observed;
    }

    public RolloutState next(RolloutState recorded) {
        RolloutState state = recovered(recorded).withFallback(context.fallback);
        SchedulerSettings settings = context.settings.accepted().orElse(null);
        Optional<RolloutState> relapsed = relapsed(state, settings);
        if (relapsed.isPresent()) {
            return relapsed.get();
        }
        if (settings == null) {
            return state.with(null);
        }
        String inputs = context.inputs(settings);
        RolloutProgress attempt = Optional.ofNullable(state.attempt())
                .filter(found -> found.inputs().equals(inputs))
                .orElse(null);
        // A rollout that a moved tag began goes on when it has replaced the pod that showed the move.
        if ((attempt == null || attempt.stage() == RolloutStage.Failed) && context.isSettled(state)) {
            return state.with(null);
        }
        return attempt == null
                ? state.with(RolloutProgress.begin(settings, inputs, observed.now()))
                : advanced(state, attempt, settings);
    }

    /** Brings the last good revision in line with what exists. */
    private RolloutState recovered(RolloutState state) {
        boolean ours = context.find(state.lastGood())
                .filter(revision -> !revision.inherited())
                .isPresent();
        Optional<Revision> found = ours ? Optional.empty() : context.inherited();
        if (state.lastGood() == null && state.attempt() == null) {
            found = found.or(context::lastGoodOfDeployment);
        }
        if (found.isPresent()) {
            return state.withRevisions(found.get().summary(null), null);
        }
        if (context.find(state.lastGood()).isEmpty()) {
            return state.withRevisions(null, null);
        }
        return context.find(state.previous()).isPresent() ? state : state.withRevisions(state.lastGood(), null);
    }

    /** Returns to the previous revision if the one that has just replaced it is in a crash loop. */
    private Optional<RolloutState> relapsed(RolloutState state, @Nullable SchedulerSettings settings) {
        SchedulerRevision lastGood = state.lastGood();
        if (lastGood == null || state.isAt(RolloutStage.RollingOut) || state.previous() == null) {

            return Optional.empty();
        }
        List<Pod> pods = context.find(lastGood).map(observed::podsOf).orElse(List.of());
        // The pods date the failure, as the operator may have been away when it began.
        Instant failingSince = pods.stream()
                .filter(pod -> !PodStatuses.isReady(pod))
                .map(PodStatuses::readinessSince)
                .min(Comparator.naturalOrder())
                .orElse(observed.now());
        boolean onlyAReplica = SchedulerLeaderStatus.canBind(observed)
                && pods.stream()
                        .anyMatch(pod -> PodStatuses.isReady(pod)
                                && ContainerCrash.in(pod).findAny().isEmpty());
        if (onlyAReplica
                || failingSince.isAfter(Timestamps.parse(lastGood.goodSince()).plus(PROBATION))) {
            return Optional.empty();
        }
        return pods.stream()
                .flatMap(ContainerCrash::in)
                .filter(crash -> crash.isRepeated() && crash.isDown() && !crash.wasKilledFromOutside())
                .map(crash -> crash.describe(observed.diagnostics()))
                .filter(why -> !ErrorLine.blamesOutage(why))
                .findFirst()
                .map(why -> {
                    RolloutProgress attempt = state.attempt();
                    if (attempt == null && settings != null) {
                        RolloutProblem problem = new RolloutFailure(lastGood, state.previous())
                                .of("crashed after its rollout", why, false)
                                .problem();
                        attempt = RolloutProgress.begin(settings, context.inputs(settings), observed.now())
                                .trying(lastGood.image(), lastGood.name())
                                .failed(problem, false, observed.now());
                    }
                    return state.withRevisions(state.previous(), null).with(attempt);
                });
    }

    private RolloutState advanced(RolloutState state, RolloutProgress attempt, SchedulerSettings settings) {
        Instant now = observed.now();
        if (attempt.stage() == RolloutStage.Failed) {
            if (attempt.retryAt() == null) {
                return fallenBack(state, attempt, settings);
            }
            return now.isBefore(attempt.retryAt())
                    ? state
                    : state.with(attempt.entering(RolloutStage.Identifying, now));
        }
        return switch (outcome(state, attempt, settings)) {
            case StageOutcome.Waiting() -> state;
            case StageOutcome.Lost() -> state.with(attempt.entering(attempt.stage(), now));
            case StageOutcome.Learned(SchedulerImage image)
            when attempt.stage() == RolloutStage.Identifying ->
                state.with(attempt.trying(image, "").entering(RolloutStage.Identifying, now));
            case StageOutcome.Learned(SchedulerImage image) -> state.with(toProbe(attempt, image, settings));
            case StageOutcome.Failed(RolloutProblem problem, boolean isTransient) ->
                state.with(attempt.failed(problem, isTransient, now));
            case StageOutcome.Passed(SchedulerImage image) ->
                switch (attempt.stage()) {
                    case Identifying, Failed -> state.with(toProbe(attempt, image, settings));
                    case Probing -> state.with(attempt.entering(RolloutStage.Trial, now));
                    case Trial -> state.with(attempt.entering(RolloutStage.RollingOut, now));
                    case RollingOut ->
                        promoted(state, new SchedulerRevision(attempt.revision(), image, observed.stamp()));
                };
        };
    }

    /** Gives up a default image that has failed for good. The next pass sends its replacement through the gate. */
    private RolloutState fallenBack(RolloutState state, RolloutProgress failed, SchedulerSettings settings) {
        RolloutProblem failure = failed.failure();
        if (state.fallback() != null || failure == null) {
            return state;
        }
        return DefaultImage.fallback(settings, observed.renderContext().platform(), state.lastGood())
                .map(image -> new SchedulerFallback(
                        image.toString(),
                        failed.inputs(),
                        "The default image %s has failed, so the operator falls back to %s. %s"
                                .formatted(settings.image(), image, failure.message())))
                .map(fallback -> state.withFallback(fallback).with(null))
                .orElse(state);
    }

    private StageOutcome outcome(RolloutState state, RolloutProgress attempt, SchedulerSettings settings) {
        if (attempt.stage() == RolloutStage.Identifying) {
            return JobRun.judge(observed, attempt, settings, pod -> VersionProbe.judge(observed, settings, pod));
        }
        RevisionInputs candidate = context.candidate(attempt.image()).orElse(null);
        if (candidate == null || !candidate.revision().name().equals(attempt.revision())) {
            // Another build of the operator began this, and what it tried is not what this one would roll out.
            return new StageOutcome.Learned(attempt.image());
        }
        RolloutFailure failure =
                new RolloutFailure(new SchedulerRevision(attempt.revision(), attempt.image(), null), state.lastGood());
        if (attempt.stage() == RolloutStage.RollingOut) {
            return DeploymentRolloutCheck.judge(observed, attempt, candidate, failure, context.replicas(state));
        }
        return JobRun.judge(
                observed,
                attempt,
                settings,
                pod -> attempt.stage() == RolloutStage.Probing
                        ? ConfigurationProbe.judge(observed, candidate, pod)
                        : TrialRun.judge(observed, candidate, failure, pod));
    }

    private RolloutProgress toProbe(RolloutProgress attempt, SchedulerImage image, SchedulerSettings settings) {
        return switch (RevisionInputs.of(settings, image, observed.renderContext())) {
            case CheckResult.Accepted<RevisionInputs>(RevisionInputs candidate) ->
                attempt.trying(image, candidate.revision().name()).entering(RolloutStage.Probing, observed.now());
            case CheckResult.Rejected<RevisionInputs>(List<RolloutProblem> problems) ->
                attempt.trying(image, "").failed(RolloutProblem.joined(problems), false, observed.now());
        };
    }

    private RolloutState promoted(RolloutState state, SchedulerRevision revision) {
        // An inherited revision's configuration is overwritten from here on, so there is no way back to it.
        boolean keep = context.find(state.lastGood())
                .filter(old -> !old.inherited() && !old.name().equals(revision.name()))
                .isPresent();
        return state.withRevisions(revision, keep ? state.lastGood() : null).with(null);
    }
}
