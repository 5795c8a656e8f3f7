package io.numaresources.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.numaresources.render.scheduler.SchedulerNames;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Tells from a lease whether a scheduler can bind. A ready pod alone proves nothing on releases without /readyz. */
final class Leadership {
    /** A standby tries for the lease every two seconds. */
    private static final Duration HANDOVER = Duration.ofSeconds(5);

    private static final Duration UNREADY_LEADER = Duration.ofSeconds(15);

    private Leadership() {}

    /** The ready pod whose present scheduler process holds the lease. */
    static Optional<Pod> leader(Observed observed, String lease, List<Pod> pods) {
        return observed.lease(lease)
                .map(Lease::getSpec)
                .filter(spec -> isFresh(observed, lease, spec))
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

    /** A leader whose extender is down keeps its lease and binds nothing, while a standby could. */
    static Optional<Pod> uselessLeader(Observed observed) {
        List<Pod> steady = observed.schedulerPods().stream()
                .filter(pod -> observed.isPast(Pods.readinessSince(pod), UNREADY_LEADER))
                .toList();
        return observed.lease(SchedulerNames.LEASE)
                .map(Lease::getSpec)
                .filter(spec -> isFresh(observed, SchedulerNames.LEASE, spec)
                        && steady.stream().anyMatch(Pods::isReady))
                .flatMap(spec -> steady.stream()
                        .filter(pod -> !Pods.isReady(pod) && holds(pod, spec))
                        .findFirst());
    }

    /** By the holder's clock or by ours, so that an offset between them does not make a leader look dead. */
    private static boolean isFresh(Observed observed, String lease, LeaseSpec spec) {
        Duration term = Duration.ofSeconds(requireNonNullElse(spec.getLeaseDurationSeconds(), 0));
        return !observed.isPast(renewed(spec), term)
                || !observed.isPast(observed.renewedAfter().getOrDefault(lease, Instant.EPOCH), term);
    }

    private static boolean isHandingOver(Observed observed) {
        return observed.lease(SchedulerNames.LEASE)
                .map(Lease::getSpec)
                .filter(spec -> !observed.isPast(renewed(spec), HANDOVER))
                .filter(spec -> requireNonNullElse(spec.getHolderIdentity(), "").isEmpty()
                        || observed.pods().stream().anyMatch(pod -> pod.isMarkedForDeletion() && isNamedIn(spec, pod)))
                .isPresent();
    }

    private static boolean holds(Pod pod, LeaseSpec spec) {
        // A restarted container has its predecessor's host name, and must wait for that one's lease to expire.
        return isNamedIn(spec, pod)
                && Pods.container(pod, SchedulerNames.SCHEDULER)
                        .flatMap(Pods::runningSince)
                        .filter(started -> !renewed(spec).isBefore(started))
                        .isPresent();
    }

    private static boolean isNamedIn(LeaseSpec spec, Pod pod) {
        return requireNonNullElse(spec.getHolderIdentity(), "")
                .startsWith(pod.getMetadata().getName() + "_");
    }

    private static Instant renewed(LeaseSpec spec) {
        return spec.getRenewTime() == null ? Instant.EPOCH : spec.getRenewTime().toInstant();
    }
}
