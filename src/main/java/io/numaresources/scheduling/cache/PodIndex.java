package io.numaresources.scheduling.cache;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.numaresources.k8s.LabelSelectors;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.ZonePolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the cache knows of its pods as a whole: their shapes, their replicas and their zone anti-affinities. Any thread may read it. */
public final class PodIndex {
    private final SchedulerCache cache;
    private final ShapeCensus shapes = new ShapeCensus();
    private final Map<String, Set<PodName>> replicas = new ConcurrentHashMap<>();

    /** By namespace, how many pods have each selector. */
    private final Map<String, Map<LabelSelector, Integer>> selectors = new ConcurrentHashMap<>();

    /** How many live pods have each priority. */
    private final ConcurrentSkipListMap<Integer, Integer> priorities = new ConcurrentSkipListMap<>();

    PodIndex(SchedulerCache cache) {
        this.cache = cache;
    }

    /** Call under the cache's lock. */
    void replace(@Nullable PodInfo before, @Nullable PodInfo after) {
        shapes.replace(before, after);
        if (after != null) {
            countSelector(after, 1);
            countPriority(after, 1);
            if (!after.metadata().replicaOf().isEmpty()) {
                replicas.computeIfAbsent(after.metadata().replicaOf(), _ -> ConcurrentHashMap.newKeySet())
                        .add(after.name());
            }
        }
        if (before != null) {
            countSelector(before, -1);
            countPriority(before, -1);
            if (after == null
                    || !after.metadata().replicaOf().equals(before.metadata().replicaOf())) {
                replicas.computeIfPresent(
                        before.metadata().replicaOf(),
                        (_, names) -> names.remove(before.name()) && names.isEmpty() ? null : names);
            }
        }
    }

    private void countSelector(PodInfo pod, int sign) {
        LabelSelector selector = pod.metadata().policy().antiAffinity();
        if (selector != null) {
            selectors.compute(pod.name().namespace(), (_, known) -> {
                Map<LabelSelector, Integer> counts = known == null ? new ConcurrentHashMap<>() : known;
                counts.merge(selector, sign, (count, more) -> count + more == 0 ? null : count + more);
                return counts.isEmpty() ? null : counts;
            });
        }
    }

    private void countPriority(PodInfo pod, int sign) {
        if (pod.isLive()) {
            priorities.merge(pod.priority(), sign, (count, more) -> count + more == 0 ? null : count + more);
        }
    }

    /** Whether any pod that takes room on a node has a lower priority. */
    public boolean hasPodsBelow(int priority) {
        return priorities.lowerKey(priority) != null;
    }

    public WorkloadMix mix() {
        return shapes.mix();
    }

    /** Whether zone anti-affinity may bear on the pod anywhere. */
    public boolean mayRepel(PodInfo pod) {
        return pod.metadata().policy().antiAffinity() != null || !selecting(pod).isEmpty();
    }

    /** A value that is equal for pods whose requests and annotations every node judges alike. */
    public Object kindOf(PodInfo pod) {
        ZonePolicy policy = pod.metadata().policy();
        return policy.asksNothing() && !mayRepel(pod)
                ? pod.demand()
                : List.of(pod.demand(), policy, pod.name().namespace(), selecting(pod));
    }

    private Set<LabelSelector> selecting(PodInfo pod) {
        Map<LabelSelector, Integer> known = selectors.get(pod.name().namespace());
        return known == null
                ? Set.of()
                : known.keySet().stream()
                        .filter(selector ->
                                LabelSelectors.matches(selector, pod.metadata().labels()))
                        .collect(Collectors.toSet());
    }

    /** The node that has all of the pod's fellow replicas, if one has. */
    public Optional<String> soleNodeOfReplicas(PodInfo pod) {
        String sole = null;
        for (PodName name : replicas.getOrDefault(pod.metadata().replicaOf(), Set.of())) {
            String node = cache.pod(name)
                    .filter(other -> !other.uid().equals(pod.uid()) && !other.terminating())
                    .flatMap(other -> other.isLive() ? Optional.of(other.node()) : cache.reservedNode(other))
                    .orElse(null);
            if (node != null && sole != null && !node.equals(sole)) {
                return Optional.empty();
            }
            sole = node == null ? sole : node;
        }
        return Optional.ofNullable(sole);
    }
}
