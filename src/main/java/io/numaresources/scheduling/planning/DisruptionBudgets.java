package io.numaresources.scheduling.planning;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.numaresources.k8s.LabelSelectors;
import io.numaresources.k8s.PodName;
import io.numaresources.k8s.ShortText;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The cluster's PodDisruptionBudgets. Any thread may use it. */
public final class DisruptionBudgets {
    /** A budget, and how many more of its pods may go. */
    record Budget(PodName name, @Nullable LabelSelector selector, int allowed) {}

    private final Map<String, Map<String, Budget>> byNamespace = new ConcurrentHashMap<>();

    public void put(PodDisruptionBudget budget) {
        PodName name = PodName.of(budget.getMetadata());
        int allowed = budget.getStatus() == null
                ? 0
                : requireNonNullElse(budget.getStatus().getDisruptionsAllowed(), 0);
        byNamespace
                .computeIfAbsent(name.namespace(), _ -> new ConcurrentHashMap<>())
                .put(name.name(), new Budget(name, budget.getSpec().getSelector(), allowed));
    }

    public void remove(PodName name) {
        byNamespace.computeIfPresent(
                name.namespace(),
                (_, budgets) -> budgets.remove(name.name()) != null && budgets.isEmpty() ? null : budgets);
    }

    /** A budget's status trails a deletion, so ours are subtracted until its next update. */
    public void charge(PodName victim, PodDetails details) {
        Map<String, Budget> budgets = byNamespace.get(victim.namespace());
        if (budgets != null) {
            budgets.replaceAll((_, budget) -> LabelSelectors.matches(budget.selector(), details.labels())
                    ? new Budget(budget.name(), budget.selector(), budget.allowed() - 1)
                    : budget);
        }
    }

    /** Why the API server would refuse to evict the pod now, if it would. */
    public Optional<String> holding(PodInfo pod, PodDetails details) {
        List<Budget> budgets = pod.stage() == PodInfo.Stage.STARTED ? covering(pod.name(), details) : List.of();
        if (budgets.size() > 1) {
            return Optional.of("it has several PodDisruptionBudgets, %s, and so cannot be evicted"
                    .formatted(ShortText.some(
                            budgets.stream().map(Budget::name).sorted().toList())));
        }
        return budgets.stream()
                .filter(budget -> budget.allowed() <= 0)
                .findAny()
                .map(budget -> "the PodDisruptionBudget %s allows no disruption".formatted(budget.name()));
    }

    /** Whether every budget allows all these pods to be down at once. */
    public boolean allow(List<Applicant> pods) {
        return EvictionCost.of(
                                pods.stream()
                                        .map(pod -> new Evictable(
                                                pod.pod(), covering(pod.pod().name(), pod.details())))
                                        .toList(),
                                List.of())
                        .violations()
                == 0;
    }

    List<Budget> covering(PodName pod, PodDetails details) {
        Map<String, Budget> budgets = byNamespace.get(pod.namespace());
        return budgets == null
                ? List.of()
                : budgets.values().stream()
                        .filter(budget -> LabelSelectors.matches(budget.selector(), details.labels()))
                        .toList();
    }
}
