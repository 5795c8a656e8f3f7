package io.numaresources.scheduling.planning;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.PodName;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the planners know beyond the cache: pods' details, the members of gangs, PodGroups and disruption budgets. Any thread may use it. */
public final class PlanningIndex {
    private final Map<PodName, PodDetails> details = new ConcurrentHashMap<>();
    private final Map<PodName, Set<PodName>> members = new ConcurrentHashMap<>();
    private final Map<PodName, Integer> podGroups = new ConcurrentHashMap<>();
    private final DisruptionBudgets budgets = new DisruptionBudgets();

    public void putPod(PodName name, Pod pod) {
        put(name, PodDetails.of(pod));
    }

    public void put(PodName name, PodDetails next) {
        PodDetails previous = details.put(name, next);
        if (previous != null && !Objects.equals(previous.gang(), next.gang())) {
            leaveGang(name, previous);
        }
        if (next.gang() != null) {
            members.computeIfAbsent(next.gang().name(), _ -> ConcurrentHashMap.newKeySet())
                    .add(name);
        }
    }

    public void removePod(PodName name) {
        PodDetails previous = details.remove(name);
        if (previous != null) {
            leaveGang(name, previous);
        }
    }

    /** Takes a PodGroup of scheduling.x-k8s.io. */
    public void putPodGroup(GenericKubernetesResource group) {
        Object size = group.get("spec", "minMember");
        podGroups.put(PodName.of(group.getMetadata()), size instanceof Number number ? number.intValue() : 1);
    }

    public void removePodGroup(PodName name) {
        podGroups.remove(name);
    }

    public Optional<Integer> minMember(PodName podGroup) {
        return Optional.ofNullable(podGroups.get(podGroup));
    }

    public PodDetails of(PodName pod) {
        return details.getOrDefault(pod, PodDetails.UNKNOWN);
    }

    /** The pods of any scheduler and phase whose labels name the gang. */
    public Set<PodName> members(PodName gang) {
        return members.getOrDefault(gang, Set.of());
    }

    public DisruptionBudgets budgets() {
        return budgets;
    }

    private void leaveGang(PodName name, PodDetails pod) {
        if (pod.gang() != null) {
            members.computeIfPresent(
                    pod.gang().name(), (_, names) -> names.remove(name) && names.isEmpty() ? null : names);
        }
    }
}
