package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.api.RelatedObject;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.render.scheduler.PreflightJobs;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNamePolicy;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerObjects;
import io.numaresources.render.scheduler.SchedulerRenderContext;
import io.numaresources.rollout.state.ReconciliationHold;
import io.numaresources.rollout.state.RolloutEvent;
import io.numaresources.rollout.state.RolloutProgress;
import io.numaresources.rollout.state.RolloutState;
import io.numaresources.rollout.state.RolloutStateMachine;
import io.numaresources.rollout.status.SchedulerConditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The pure function from the observed state to one reconciliation's plan. */
public final class RolloutPlanner {
    private static final Duration BUSY = Duration.ofSeconds(2);

    /** No event tells of a lease that has stopped being renewed, so the caches are looked at again within its term. */
    private static final Duration IDLE = Duration.ofSeconds(10);

    private RolloutPlanner() {}

    public static RolloutPlan plan(ObservedState observed) {
        RolloutContext context = new RolloutContext(observed);
        RolloutState recorded = RolloutState.recordedIn(observed.resource().getStatus());
        Optional<ReconciliationHold> hold = ReconciliationHold.on(observed);
        RolloutState state = hold.isPresent() ? recorded : new RolloutStateMachine(context).next(recorded);

        List<HasMetadata> lasting = lasting(context, state);
        SchedulerConditions conditions = new SchedulerConditions(context, state, hold.orElse(null));
        SchedulerStatus status = status(context, state, conditions.all(), lasting);
        List<RolloutEvent> steps = Stream.concat(
                        RolloutEvent.between(recorded, state).stream(),
                        rejection(context).filter(_ -> hold.isEmpty()).stream())
                .toList();
        if (hold.isPresent()) {
            return new RolloutPlan(List.of(), List.of(), status, steps, IDLE);
        }
        if (!state.equals(recorded)) {
            // A step is recorded before it is acted on, so objects never get ahead of what a restart would find.
            return new RolloutPlan(List.of(), List.of(), status, steps, Duration.ZERO);
        }
        List<HasMetadata> objects = Stream.of(lasting, gate(context, state), namePolicy(context, state))
                .flatMap(List::stream)
                .toList();
        return new RolloutPlan(
                objects,
                ObsoleteObjects.beside(objects, context, state),
                status,
                steps,
                conditions.isChanging() ? BUSY : IDLE);
    }

    /** An invalid spec starts no rollout, so its step is taken once for each generation. */
    private static Optional<RolloutEvent> rejection(RolloutContext context) {
        NUMAResourcesScheduler resource = context.observed.resource();
        boolean answered = resource.getStatus() != null
                && Objects.equals(
                        resource.getStatus().observedGeneration(),
                        resource.getMetadata().getGeneration());
        return Optional.of(context.settings.problems())
                .filter(problems -> !problems.isEmpty() && !answered)
                .map(RolloutProblem::joined)
                .map(problem -> new RolloutEvent(problem.reason().name(), problem.message(), true));
    }

    private static List<HasMetadata> lasting(RolloutContext context, RolloutState state) {
        SchedulerRenderContext renderContext = context.observed.renderContext();
        Optional<Revision> lastGood = context.find(state.lastGood());
        List<Revision> active = Stream.concat(lastGood.stream(), context.onTrial(state).stream())
                .toList();
        List<HasMetadata> objects = new ArrayList<>(SchedulerObjects.support(renderContext, active));
        Stream.concat(active.stream(), context.find(state.previous()).stream())
                .map(revision -> SchedulerObjects.stored(renderContext, revision))
                .distinct()
                .forEach(objects::add);
        context.running(state)
                .filter(running ->
                        !running.inherited() || context.inherited().isEmpty() || context.replicas(state) == 0)
                .ifPresent(running -> objects.addAll(SchedulerObjects.running(
                        renderContext, running, lastGood.orElse(running), context.replicas(state))));
        return objects;
    }

    private static List<HasMetadata> namePolicy(RolloutContext context, RolloutState state) {
        return context.nameForLabelledNamespaces(state)
                .map(name -> SchedulerNamePolicy.objects(context.observed.renderContext(), name))
                .orElse(List.of());
    }

    private static List<HasMetadata> gate(RolloutContext context, RolloutState state) {
        RolloutProgress attempt = state.attempt();
        SchedulerSettings settings = context.settings.accepted().orElse(null);
        if (attempt == null || settings == null) {
            return List.of();
        }
        return switch (attempt.stage()) {
            case Identifying ->
                PreflightJobs.identify(attempt.jobName(), attempt.image(), settings, context.observed.renderContext());
            case Probing ->
                PreflightJobs.probe(
                        attempt.jobName(), context.candidate(attempt.image()).orElseThrow());
            case Trial ->
                PreflightJobs.trial(
                        attempt.jobName(), context.candidate(attempt.image()).orElseThrow());
            case RollingOut, Failed -> List.of();
        };
    }

    private static SchedulerStatus status(
            RolloutContext context, RolloutState state, List<Condition> conditions, List<HasMetadata> objects) {
        ObservedState observed = context.observed;
        Optional<Revision> running = context.running(state);
        SchedulerRevision lastGood = state.lastGood();
        return new SchedulerStatus(
                conditions,
                observed.resource().getMetadata().getGeneration(),
                new ObjectName(observed.renderContext().namespace(), SchedulerNames.SCHEDULER),
                running.map(revision -> revision.content().schedulerName())
                        .or(() -> context.settings.accepted().map(SchedulerSettings::schedulerName))
                        .orElse(null),
                running.map(revision -> revision.content().cacheResyncPeriod()).orElse(null),
                running.map(revision -> lastGood != null && lastGood.name().equals(revision.name())
                                ? lastGood
                                : revision.summary(null))
                        .orElse(null),
                lastGood,
                state.previous(),
                state.attempt() == null ? null : state.attempt().stored(),
                state.fallback(),
                objects.stream().map(RelatedObject::of).toList(),
                null);
    }
}
