package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.numaresources.api.Leases;
import io.numaresources.health.Onsets;
import io.numaresources.render.scheduler.SchedulerNames;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Tells from a lease whether a scheduler can bind. A ready pod alone proves nothing on releases without /readyz. */
public final class Leadership {
    /** A standby tries for the lease every two seconds. */
    private static final Duration HANDOVER = Duration.ofSeconds(5);

    /** Twice what kube-scheduler needs to stop and release the lease. */
    private static final Duration TERMINATING_LEADER = Duration.ofSeconds(10);

    private static final Duration UNREADY_LEADER = Duration.ofSeconds(15);

    private Leadership() {}

    /** Notes when each lease was renewed and when each pod changed, so that no two clocks are compared. */
    public static Onsets onsets(Onsets before, List<Lease> leases, List<Pod> pods, Instant now) {
        var stamps = new HashMap<String, Instant>();
        leases.stream()
                .filter(lease -> lease.getSpec() != null)
                .forEach(lease -> stamps.put(state(lease), renewed(lease.getSpec())));
        for (Pod pod : pods) {
            stamps.put(
                    state(pod),
                    pod.isMarkedForDeletion()
                            ? Times.parse(pod.getMetadata().getDeletionTimestamp())
                            : Pods.readinessSince(pod));
        }
        return before.after(stamps, now);
    }

    /** The ready pod whose present scheduler process holds the lease. */
    static Optional<Pod> leader(Observed observed, String lease, List<Pod> pods) {
        return fresh(observed, lease)
                .flatMap(spec -> pods.stream()
                        .filter(pod -> Pods.isReady(pod) && holds(pod, spec))
                        .findFirst());
    }

    /** Whether a ready pod leads, or is about to because the leader has just stepped down. */
    static boolean canBind(Observed observed) {
        List<Pod> ready =
                observed.schedulerPods().stream().filter(Pods::isReady).toList();
        if (ready.stream().anyMatch(pod -> !pod.getMetadata().getLabels().containsKey(SchedulerNames.REVISION_LABEL))) {
            // An inherited pod may not use the lease, so its readiness is all there is to go by.
            return true;
        }
        return leader(observed, SchedulerNames.LEASE, ready).isPresent()
                || (!ready.isEmpty() && isHandingOver(observed));
    }

    /** Whether the lease has just been released, or its holder has just been told to stop. */
    static boolean isHandingOver(Observed observed) {
        boolean released = observed.lease(SchedulerNames.LEASE)
                .filter(lease -> lease.getSpec() != null && lease.getSpec().getRenewTime() != null)
                .filter(lease ->
                        Leases.holder(lease.getSpec()).isEmpty() && !hasLasted(observed, state(lease), HANDOVER))
                .isPresent();
        return released
                || holder(observed)
                        .filter(pod -> pod.isMarkedForDeletion() && !hasLasted(observed, state(pod), HANDOVER))
                        .isPresent();
    }

    /**
     * A leader that keeps its lease and binds nothing. It is unready while a standby is ready, or it is Terminating and
     * nothing stops it.
     */
    static Optional<Pod> uselessLeader(Observed observed) {
        boolean standby = observed.schedulerPods().stream()
                .anyMatch(pod -> Pods.isReady(pod) && hasLasted(observed, state(pod), UNREADY_LEADER));
        return holder(observed)
                .filter(pod -> pod.isMarkedForDeletion()
                        ? hasLasted(observed, state(pod), TERMINATING_LEADER)
                        : standby && !Pods.isReady(pod) && hasLasted(observed, state(pod), UNREADY_LEADER));
    }

    /** The pod that renews the scheduler's lease, whether or not it can bind. */
    static Optional<Pod> holder(Observed observed) {
        // The status of a pod whose kubelet is down may not show its containers as they are.
        return fresh(observed, SchedulerNames.LEASE)
                .flatMap(spec -> observed.pods().stream()
                        .filter(pod -> pod.isMarkedForDeletion() ? isNamedIn(spec, pod) : holds(pod, spec))
                        .findFirst());
    }

    private static Optional<LeaseSpec> fresh(Observed observed, String name) {
        return observed.lease(name)
                .filter(lease -> lease.getSpec() != null && lease.getSpec().getLeaseDurationSeconds() != null)
                .filter(lease -> !hasLasted(
                        observed,
                        state(lease),
                        Duration.ofSeconds(lease.getSpec().getLeaseDurationSeconds())))
                .map(Lease::getSpec);
    }

    private static boolean hasLasted(Observed observed, String state, Duration duration) {
        return observed.isPast(observed.onsets().of(state, observed.now()), duration);
    }

    private static String state(Lease lease) {
        return "lease " + lease.getMetadata().getName() + " " + renewed(lease.getSpec());
    }

    private static String state(Pod pod) {
        return "pod " + pod.getMetadata().getName() + " "
                + (pod.isMarkedForDeletion() ? "terminating" : Pods.isReady(pod) + " " + Pods.readinessSince(pod));
    }

    private static boolean holds(Pod pod, LeaseSpec spec) {
        // A restarted container has its predecessor's host name, and must wait for that one's lease to expire.
        // Both times are by the clock of the pod's node.
        return isNamedIn(spec, pod)
                && Pods.container(pod, SchedulerNames.SCHEDULER)
                        .flatMap(Pods::runningSince)
                        .filter(started -> !renewed(spec).isBefore(started))
                        .isPresent();
    }

    private static boolean isNamedIn(LeaseSpec spec, Pod pod) {
        return Leases.isHeldBy(spec, pod.getMetadata().getName());
    }

    private static Instant renewed(LeaseSpec spec) {
        return spec.getRenewTime() == null ? Instant.EPOCH : spec.getRenewTime().toInstant();
    }
}
