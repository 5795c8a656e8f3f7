package io.numaresources.scheduling.gang;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.Holds;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.preemption.ClusterActions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The members of Kubernetes' own PodGroups. kube-scheduler filters them all before it binds any, and tells us no member's
 * node until then. So the filter passes one node for each, and holds its room.
 */
public final class NativeGroups {
    /** kube-scheduler says nothing when its own filters fail the group, so the holds lapse. */
    private static final Duration HOLD = Duration.ofSeconds(10);

    private static final Duration BETWEEN_RETRIES = Duration.ofSeconds(2);

    private record Group(Set<PodInfo> members, Instant deadline) {}

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final ClusterActions actions;
    private final Map<PodInfo, Long> turnedAway = new ConcurrentHashMap<>();
    private Instant nextRetry = Instant.MIN;
    private final Map<PodName, Group> groups = new ConcurrentHashMap<>();

    public NativeGroups(SchedulerCache cache, NodeEvaluator evaluator, ClusterActions actions) {
        this.actions = actions;
        this.cache = cache;
        this.evaluator = evaluator;
    }

    public static Optional<PodName> groupOf(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getSchedulingGroup())
                .map(group -> group.getPodGroupName())
                .map(name -> new PodName(pod.getMetadata().getNamespace(), name));
    }

    /** The best of the nodes, now held for the member. If none takes it, the group's other holds are given up too. */
    public Optional<String> hold(PodInfo pod, PodName name, List<String> nodes, Instant now) {
        groups.values().removeIf(group -> group.deadline().isBefore(now));
        cache.holds().release(pod.uid());
        for (int tries = 0; tries < Holds.TRIES_ON_A_BUSY_NODE; tries++) {
            Optional<String> best = evaluator.best(pod, nodes, now);
            if (best.isEmpty()) {
                break;
            }
            String node = best.get();
            NodeSnapshot snapshot = cache.snapshot(node);
            if (evaluator.fit(pod, snapshot, now) instanceof FilterResult.Fits
                    && cache.holds()
                            .tryTake(snapshot, List.of(Reservation.yielding(pod, node, Set.of(), now.plus(HOLD))))) {
                groups.compute(
                                name,
                                (_, group) -> new Group(
                                        group == null ? ConcurrentHashMap.newKeySet() : group.members(),
                                        now.plus(HOLD)))
                        .members()
                        .add(pod);
                return Optional.of(node);
            }
        }
        Optional.ofNullable(groups.remove(name))
                .ifPresent(
                        group -> group.members().forEach(member -> cache.holds().release(member.uid())));
        return Optional.empty();
    }

    /**
     * Notes a member that was turned away. It may fit by itself once the others' holds are given up, so that is no reason to
     * try the group again; any later change is.
     */
    public void retryOnChange(PodInfo pod) {
        turnedAway.put(pod, cache.notifier().version());
    }

    public void advance(Instant now) {
        if (now.isAfter(nextRetry)) {
            nextRetry = now.plus(BETWEEN_RETRIES);
            turnedAway.keySet().removeIf(pod -> !cache.isPending(pod));
            turnedAway.forEach((pod, version) -> {
                if (cache.names().stream().anyMatch(node -> cache.hasChangedSince(node, version))
                        && turnedAway.remove(pod, version)) {
                    actions.requeue(pod);
                }
            });
        }
    }
}
