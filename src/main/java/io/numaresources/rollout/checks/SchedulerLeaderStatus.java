package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.k8s.Leases;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * The reading of a lease that tells whether a scheduler can bind. A ready pod alone proves nothing on releases without
 * /readyz.
 */
public final class SchedulerLeaderStatus {
    /** A standby tries for the lease every two seconds. */
    private static final Duration HANDOVER = Duration.ofSeconds(5);

    /** Twice what kube-scheduler needs to stop and release the lease. */
    private static final Duration TERMINATING_LEADER = Duration.ofSeconds(10);

    private static final Duration UNREADY_LEADER = Duration.ofSeconds(15);

    private SchedulerLeaderStatus() {}

    /** Notes when each lease was renewed and when each pod changed, so that no two clocks are compared. */
    public static FirstSeenTimes firstSeen(FirstSeenTimes before, List<Lease> leases, List<Pod> pods, Instant now) {
        var stamps = new HashMap<String, Instant>();
        leases.stream()
                .filter(lease -> lease.getSpec() != null)
                .forEach(lease -> stamps.put(state(lease), renewed(lease.getSpec())));
        for (Pod pod : pods) {
            stamps.put(
                    state(pod),
                    pod.isMarkedForDeletion()
                            ? Timestamps.parse(pod.getMetadata().getDeletionTimestamp())
                            : PodStatuses.readinessSince(pod));
        }
        return before.after(stamps, now);
    }

    /** The ready pod whose present scheduler process holds the lease. */
    static Optional<Pod> leader(ObservedState observed, String lease, List<Pod> pods) {
        return fresh(observed, lease)
                .flatMap(spec -> pods.stream()
                        .filter(pod -> PodStatuses.isReady(pod) && holds(pod, spec))
                        .findFirst());
    }

    /** Whether a ready pod leads, or is about to because the leader has just stepped down. */
    public static boolean canBind(ObservedState observed) {
        List<Pod> ready =
                observed.schedulerPods().stream().filter(PodStatuses::isReady).toList();
        if (ready.stream().anyMatch(pod -> !pod.getMetadata().getLabels().containsKey(SchedulerNames.REVISION_LABEL))) {
            // An inherited pod may not use the lease, so its readiness is all there is to go by.
            return true;
        }
        return leader(observed, SchedulerNames.LEASE, ready).isPresent()
                || (!ready.isEmpty() && isHandingOver(observed));
    }

    /** Whether the lease has just been released, or its holder has just been told to stop. */
    public static boolean isHandingOver(ObservedState observed) {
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
    public static Optional<Pod> uselessLeader(ObservedState observed) {
        boolean standby = observed.schedulerPods().stream()
                .anyMatch(pod -> PodStatuses.isReady(pod) && hasLasted(observed, state(pod), UNREADY_LEADER));
        return holder(observed)
                .filter(pod -> pod.isMarkedForDeletion()
                        ? hasLasted(observed, state(pod), TERMINATING_LEADER)
                        : standby && !PodStatuses.isReady(pod) && hasLasted(observed, state(pod), UNREADY_LEADER));
    }

    /** The pod that renews the scheduler's lease, whether or not it can bind. */
    public static Optional<Pod> holder(ObservedState observed) {
        // The status of a pod whose kubelet is down may not show its containers as they are.
        return fresh(observed, SchedulerNames.LEASE)
                .flatMap(spec -> observed.pods().stream()
                        .filter(pod -> pod.isMarkedForDeletion() ? isNamedIn(spec, pod) : holds(pod, spec))
                        .findFirst());
    }

    private static Optional<LeaseSpec> fresh(ObservedState observed, String name) {
        return observed.lease(name)
                .filter(lease -> lease.getSpec() != null && lease.getSpec().getLeaseDurationSeconds() != null)
                .filter(lease -> !hasLasted(
                        observed,
                        state(lease),
                        Duration.ofSeconds(lease.getSpec().getLeaseDurationSeconds())))
                .map(Lease::getSpec);
    }

    private static boolean hasLasted(ObservedState observed, String state, Duration duration) {
        return observed.isPast(observed.firstSeen().of(state, observed.now()), duration);
    }

    private static String state(Lease lease) {
        return "lease " + lease.getMetadata().getName() + " " + renewed(lease.getSpec());
    }

    private static String state(Pod pod) {
        return "pod " + pod.getMetadata().getName() + " "
                + (pod.isMarkedForDeletion()
                        ? "terminating"
                        : PodStatuses.isReady(pod) + " " + PodStatuses.readinessSince(pod));
    }

    private static boolean holds(Pod pod, LeaseSpec spec) {
        // A restarted container has its predecessor's host name, and must wait for that one's lease to expire.
        // Both times are by the clock of the pod's node.
        return isNamedIn(spec, pod)
                && PodStatuses.container(pod, SchedulerNames.SCHEDULER)
                        .flatMap(PodStatuses::runningSince)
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
