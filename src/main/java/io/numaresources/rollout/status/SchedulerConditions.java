package io.numaresources.rollout.status;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.health.Conditions;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.RolloutContext;
import io.numaresources.rollout.checks.SchedulerLeaderStatus;
import io.numaresources.rollout.state.ReconciliationHold;
import io.numaresources.rollout.state.RolloutEvent;
import io.numaresources.rollout.state.RolloutProgress;
import io.numaresources.rollout.state.RolloutStage;
import io.numaresources.rollout.state.RolloutState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions that describe the scheduler itself. Those about the nodes have another writer. */
public final class SchedulerConditions {
    public static final String COMPATIBLE = "Compatible";
    public static final String DEDICATED_INFORMER = "DedicatedInformerActive";

    private static final String BIND_FORBIDDEN = "BindForbidden";

    /** Longer than a lease lasts, so that an ordinary failover is not a fault. */
    private static final Duration FAILOVER = Duration.ofSeconds(30);

    private final RolloutContext context;
    private final ObservedState observed;
    private final RolloutState state;
    private final @Nullable ReconciliationHold hold;
    private final Optional<Revision> running;
    private final Optional<RolloutProblem> problem;
    private final Optional<ForbiddenBinds> forbidden;
    private final int replicas;
    private final boolean canBind;
    private final long ready;

    public SchedulerConditions(RolloutContext context, RolloutState state, @Nullable ReconciliationHold hold) {
        this.context = context;
        this.state = state;
        this.hold = hold;
        observed = context.observed;
        running = context.running(state);
        problem = context.settings.problems().isEmpty()
                ? Optional.ofNullable(state.attempt()).map(RolloutProgress::failure)
                : Optional.of(RolloutProblem.joined(context.settings.problems()));
        replicas = context.replicas(state);
        canBind = SchedulerLeaderStatus.canBind(observed);
        forbidden = running.filter(_ -> canBind).flatMap(revision -> ForbiddenBinds.of(context, revision));
        ready = observed.schedulerPods().stream().filter(PodStatuses::isReady).count();
    }

    public List<Condition> all() {
        return List.of(
                available(),
                progressing(),
                degraded(),
                upgradeable(),
                compatible(),
                dedicatedInformer(),
                NamespaceLabelCondition.of(context, state));
    }

    public boolean isChanging() {
        return isRollingOut() || isShort() || SchedulerLeaderStatus.isHandingOver(observed);
    }

    private boolean isRollingOut() {
        return state.attempt() != null && !state.isAt(RolloutStage.Failed);
    }

    private boolean isShort() {
        return replicas > 0 && (!canBind || ready < replicas);
    }

    private boolean isEveryBindForbidden() {
        return forbidden.filter(ForbiddenBinds::all).isPresent();
    }

    private Condition available() {
        if (isEveryBindForbidden()) {
            return Conditions.of(
                    Conditions.AVAILABLE,
                    false,
                    BIND_FORBIDDEN,
                    forbidden.orElseThrow().message());
        }
        if (canBind) {
            boolean unproven = running.filter(Revision::inherited).isPresent();
            return Conditions.of(
                    Conditions.AVAILABLE,
                    true,
                    Conditions.AVAILABLE,
                    unproven ? "Another operator's scheduler is ready; whether it binds cannot be told." : "");
        }
        if (running.isEmpty()) {
            return Conditions.of(Conditions.AVAILABLE, false, "NotRolledOut", "No revision has been rolled out yet.");
        }
        if (replicas == 0) {
            return Conditions.of(Conditions.AVAILABLE, false, "Stopped", "spec.replicas is 0.");
        }
        if (ready > 0) {
            return Conditions.of(
                    Conditions.AVAILABLE,
                    false,
                    "NoLeader",
                    "No ready scheduler pod holds the lease " + SchedulerNames.LEASE
                            + obstructingHolder().map(why -> ": " + why).orElse("") + ".");
        }
        return Conditions.of(
                Conditions.AVAILABLE,
                false,
                "NoReadyPod",
                "No scheduler pod is ready" + fault().map(why -> ": " + why).orElse("") + ".");
    }

    private Optional<String> obstructingHolder() {
        return SchedulerLeaderStatus.holder(observed)
                .map(pod -> "%s holds it, and %s"
                        .formatted(
                                pod.getMetadata().getName(),
                                pod.isMarkedForDeletion() ? "is Terminating" : "is not ready"));
    }

    private Condition progressing() {
        RolloutProgress attempt = state.attempt();
        if (hold != null) {
            return Conditions.of(Conditions.PROGRESSING, false, hold.reason(), hold.message());
        }
        if (attempt != null && isRollingOut()) {
            return Conditions.of(Conditions.PROGRESSING, true, attempt.stage().name(), RolloutEvent.describe(attempt));
        }
        boolean replacing = running.filter(revision -> observed.podsOf(revision).size()
                        != observed.schedulerPods().size())
                .isPresent();
        boolean scaling = running.isPresent() && observed.schedulerPods().size() > replicas;
        if (replacing
                || scaling
                || (isShort() && problem.isEmpty() && shortage().isEmpty())) {
            return Conditions.of(
                    Conditions.PROGRESSING,
                    true,
                    "WaitingForPods",
                    "%d scheduler pods are ready, and %d are wanted.".formatted(ready, replicas));
        }
        return plain(Conditions.PROGRESSING, false);
    }

    /** A fallback may last for months, so no cause hides another. The most urgent one gives the reason. */
    private Condition degraded() {
        if (hold != null && hold.degraded()) {
            return Conditions.of(Conditions.DEGRADED, true, hold.reason(), hold.message());
        }
        List<Cause> causes = Stream.of(
                        forbidden.map(binds -> new Cause(BIND_FORBIDDEN, binds.message())),
                        problem.map(found -> new Cause(found.reason().name(), found.message()))
                                .or(this::shortage),
                        Optional.ofNullable(state.fallback())
                                .map(fallback ->
                                        new Cause(RolloutReason.DefaultImageFailed.name(), fallback.message())))
                .flatMap(Optional::stream)
                .toList();
        if (causes.isEmpty()) {
            return plain(Conditions.DEGRADED, false);
        }
        String message = causes.stream().map(Cause::message).collect(Collectors.joining(" "));
        return Conditions.of(Conditions.DEGRADED, true, causes.getFirst().reason(), message);
    }

    private record Cause(String reason, String message) {}

    private Optional<Cause> shortage() {
        if (state.isAt(RolloutStage.RollingOut) || !isShort()) {
            return Optional.empty();
        }
        return fault().or(this::stall)
                .map(why -> new Cause(
                        canBind ? "ReplicasUnavailable" : "SchedulerUnavailable",
                        "%d of %d scheduler pods are ready: %s.".formatted(ready, replicas, why)));
    }

    private Optional<String> fault() {
        return PodDiagnosis.fault(observed, observed.schedulerPods());
    }

    /** Why nothing has been able to bind for longer than a failover takes, though no pod states a fault. */
    private Optional<String> stall() {
        SchedulerStatus status = observed.resource().getStatus();
        boolean overdue = Conditions.find(status == null ? null : status.conditions(), Conditions.AVAILABLE)
                .filter(available -> !Conditions.isTrue(available) && !"Stopped".equals(available.getReason()))
                .filter(available -> observed.isPast(Timestamps.parse(available.getLastTransitionTime()), FAILOVER))
                .isPresent();
        List<Pod> pods = observed.schedulerPods();
        if (canBind || !overdue || pods.stream().anyMatch(pod -> !observed.isPast(Timestamps.created(pod), FAILOVER))) {
            return Optional.empty();
        }
        if (SchedulerLeaderStatus.holder(observed)
                .filter(Pod::isMarkedForDeletion)
                .isPresent()) {
            return obstructingHolder().map(why -> "none can take the lease, as " + why);
        }
        return Optional.of(
                pods.isEmpty()
                        ? "the Deployment has no pod"
                        : PodDiagnosis.stall(pods.getFirst(), observed.diagnostics()));
    }

    private Condition upgradeable() {
        Optional<String> skew = running.flatMap(revision -> Compatibility.skew(
                Capabilities.of(revision.content().image()),
                observed.renderContext().platform()));
        if (skew.isPresent()) {
            return Conditions.of(Conditions.UPGRADEABLE, false, "VersionSkew", skew.get());
        }
        if (isRollingOut()) {
            return Conditions.of(
                    Conditions.UPGRADEABLE, false, "RolloutUnderWay", "Wait for the scheduler's rollout to end.");
        }
        return (canBind && !isEveryBindForbidden()) || (running.isPresent() && replicas == 0)
                ? plain(Conditions.UPGRADEABLE, true)
                : Conditions.of(
                        Conditions.UPGRADEABLE,
                        false,
                        "NotAvailable",
                        "No scheduler can bind; see the condition Available.");
    }

    private Condition compatible() {
        Optional<RolloutProblem> verdict =
                problem.filter(found -> found.reason().isVerdict());
        if (verdict.isPresent()) {
            return Conditions.of(
                    COMPATIBLE,
                    false,
                    verdict.get().reason().name(),
                    verdict.get().message());
        }
        SchedulerImage image = Optional.ofNullable(state.attempt())
                .map(RolloutProgress::image)
                .or(() -> Optional.ofNullable(state.lastGood()).map(SchedulerRevision::image))
                .orElse(null);
        if (image == null
                || (hold != null && !context.isSettled(state))
                || state.isAt(RolloutStage.Identifying)
                || state.isAt(RolloutStage.Probing)) {
            return Conditions.unknown(COMPATIBLE, "NotProbed", "The image has not been probed with this spec yet.");
        }
        List<String> sentences = new ArrayList<>();
        sentences.add("%s holds %s and takes its configuration."
                .formatted(image.requested(), Capabilities.of(image).name()));
        context.candidate(image)
                .ifPresent(candidate -> sentences.addAll(candidate.fit().notes()));
        return Conditions.of(COMPATIBLE, true, COMPATIBLE, String.join(" ", sentences));
    }

    private Condition dedicatedInformer() {
        return plain(
                DEDICATED_INFORMER,
                running.filter(revision -> revision.content().dedicatedInformer())
                        .isPresent());
    }

    /** As numaresources-operator words a condition that needs no explanation. */
    private static Condition plain(String type, boolean status) {
        return Conditions.of(type, status, type, "");
    }
}
