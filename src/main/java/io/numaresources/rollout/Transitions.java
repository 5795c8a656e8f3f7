package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerFallback;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.Checked;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Settings;
import io.numaresources.render.scheduler.Candidate;
import io.numaresources.render.scheduler.Revision;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state machine: identify, probe, trial, roll out, and back to the last good revision on any failure. */
final class Transitions {
    /** A revision that starts to crash this soon after its rollout is blamed for it. Later, the cluster is. */
    static final Duration PROBATION = Duration.ofMinutes(10);

    private final Situation situation;
    private final Observed observed;

    Transitions(Situation situation) {
        this.situation = situation;
        this.observed = situation.observed;
    }

    State next(State recorded) {
        State state = recovered(recorded).withFallback(situation.fallback);
        Settings settings = situation.settings.accepted().orElse(null);
        Optional<State> relapsed = relapsed(state, settings);
        if (relapsed.isPresent()) {
            return relapsed.get();
        }
        if (settings == null) {
            return state.with(null);
        }
        String inputs = situation.inputs(settings);
        Attempt attempt = Optional.ofNullable(state.attempt())
                .filter(found -> found.inputs().equals(inputs))
                .orElse(null);
        // A rollout that a moved tag began goes on when it has replaced the pod that showed the move.
        if ((attempt == null || attempt.stage() == Stage.Failed) && situation.isSettled(state)) {
            return state.with(null);
        }
        return attempt == null
                ? state.with(Attempt.begin(settings, inputs, observed.now()))
                : advanced(state, attempt, settings);
    }

    /** Brings the last good revision in line with what exists. */
    private State recovered(State state) {
        boolean ours = situation
                .find(state.lastGood())
                .filter(revision -> !revision.inherited())
                .isPresent();
        Optional<Revision> found = ours ? Optional.empty() : situation.inherited();
        if (state.lastGood() == null && state.attempt() == null) {
            found = found.or(situation::lastGoodOfDeployment);
        }
        if (found.isPresent()) {
            return state.withRevisions(found.get().summary(null), null);
        }
        if (situation.find(state.lastGood()).isEmpty()) {
            return state.withRevisions(null, null);
        }
        return situation.find(state.previous()).isPresent() ? state : state.withRevisions(state.lastGood(), null);
    }

    /** Returns to the previous revision if the one that has just replaced it is in a crash loop. */
    private Optional<State> relapsed(State state, @Nullable Settings settings) {
        SchedulerRevision lastGood = state.lastGood();
        if (lastGood == null || state.isAt(Stage.RollingOut) || state.previous() == null) {

            return Optional.empty();
        }
        List<Pod> pods = situation.find(lastGood).map(observed::podsOf).orElse(List.of());
        // The pods date the failure, as the operator may have been away when it began.
        Instant failingSince = pods.stream()
                .filter(pod -> !Pods.isReady(pod))
                .map(Pods::readinessSince)
                .min(Comparator.naturalOrder())
                .orElse(observed.now());
        boolean onlyAReplica = Leadership.canBind(observed)
                && pods.stream()
                        .anyMatch(pod ->
                                Pods.isReady(pod) && Crash.in(pod).findAny().isEmpty());
        if (onlyAReplica
                || failingSince.isAfter(Times.parse(lastGood.goodSince()).plus(PROBATION))) {
            return Optional.empty();
        }
        return pods.stream()
                .flatMap(Crash::in)
                .filter(crash -> crash.isRepeated() && crash.isDown() && !crash.wasKilledFromOutside())
                .map(crash -> crash.describe(observed.evidence()))
                .filter(why -> !ErrorLine.blamesOutage(why))
                .findFirst()
                .map(why -> {
                    Attempt attempt = state.attempt();
                    if (attempt == null && settings != null) {
                        Problem problem = new Setback(lastGood, state.previous())
                                .of("crashed after its rollout", why, false)
                                .problem();
                        attempt = Attempt.begin(settings, situation.inputs(settings), observed.now())
                                .trying(lastGood.image(), lastGood.name())
                                .failed(problem, false, observed.now());
                    }
                    return state.withRevisions(state.previous(), null).with(attempt);
                });
    }

    private State advanced(State state, Attempt attempt, Settings settings) {
        Instant now = observed.now();
        if (attempt.stage() == Stage.Failed) {
            if (attempt.retryAt() == null) {
                return fallenBack(state, attempt, settings);
            }
            return now.isBefore(attempt.retryAt()) ? state : state.with(attempt.entering(Stage.Identifying, now));
        }
        return switch (outcome(state, attempt, settings)) {
            case Outcome.Waiting() -> state;
            case Outcome.Lost() -> state.with(attempt.entering(attempt.stage(), now));
            case Outcome.Learned(SchedulerImage image) -> state.with(toProbe(attempt, image, settings));
            case Outcome.Failed(Problem problem, boolean passing) -> state.with(attempt.failed(problem, passing, now));
            case Outcome.Passed(SchedulerImage image) ->
                switch (attempt.stage()) {
                    case Identifying, Failed -> state.with(toProbe(attempt, image, settings));
                    case Probing -> state.with(attempt.entering(Stage.Trial, now));
                    case Trial -> state.with(attempt.entering(Stage.RollingOut, now));
                    case RollingOut ->
                        promoted(state, new SchedulerRevision(attempt.revision(), image, observed.stamp()));
                };
        };
    }

    /** Gives up a default image that has failed for good. The next pass sends its replacement through the gate. */
    private State fallenBack(State state, Attempt failed, Settings settings) {
        Problem failure = failed.failure();
        if (state.fallback() != null || failure == null) {
            return state;
        }
        return DefaultImage.fallback(settings, observed.site().platform(), state.lastGood())
                .map(image -> new SchedulerFallback(
                        image.toString(),
                        failed.inputs(),
                        "The default image %s has failed, so the operator falls back to %s. %s"
                                .formatted(settings.image(), image, failure.message())))
                .map(fallback -> state.withFallback(fallback).with(null))
                .orElse(state);
    }

    private Outcome outcome(State state, Attempt attempt, Settings settings) {
        if (attempt.stage() == Stage.Identifying) {
            return JobRun.judge(observed, attempt, settings, pod -> Identification.judge(observed, settings, pod));
        }
        Candidate candidate = situation.candidate(attempt.image()).orElse(null);
        if (candidate == null || !candidate.revision().name().equals(attempt.revision())) {
            // Another build of the operator began this, and what it tried is not what this one would roll out.
            return new Outcome.Learned(attempt.image());
        }
        Setback setback =
                new Setback(new SchedulerRevision(attempt.revision(), attempt.image(), null), state.lastGood());
        if (attempt.stage() == Stage.RollingOut) {
            return Handover.judge(observed, attempt, candidate, setback, situation.replicas(state));
        }
        return JobRun.judge(
                observed,
                attempt,
                settings,
                pod -> attempt.stage() == Stage.Probing
                        ? ConfigurationProbe.judge(observed, candidate, pod)
                        : TrialRun.judge(observed, candidate, setback, pod));
    }

    private Attempt toProbe(Attempt attempt, SchedulerImage image, Settings settings) {
        return switch (Candidate.of(settings, image, observed.site())) {
            case Checked.Accepted<Candidate>(Candidate candidate) ->
                attempt.trying(image, candidate.revision().name()).entering(Stage.Probing, observed.now());
            case Checked.Refused<Candidate>(List<Problem> problems) ->
                attempt.trying(image, "").failed(Problem.joined(problems), false, observed.now());
        };
    }

    private State promoted(State state, SchedulerRevision revision) {
        // An inherited revision's configuration is overwritten from here on, so there is no way back to it.
        boolean keep = situation
                .find(state.lastGood())
                .filter(old -> !old.inherited() && !old.name().equals(revision.name()))
                .isPresent();
        return state.withRevisions(revision, keep ? state.lastGood() : null).with(null);
    }
}
