package io.numaresources.scheduling.planning;

import io.numaresources.kubelet.pod.PodInfo;
import java.util.Comparator;
import java.util.List;

/** A pod that a plan may evict, with the disruption budgets that cover it. */
public record Evictable(PodInfo pod, List<DisruptionBudgets.Budget> budgets) {
    /** Those that cost least come first. */
    static final Comparator<Evictable> CHEAPEST_FIRST = Comparator.comparing(Evictable::breaksABudget)
            .thenComparingInt(each -> each.pod().priority())
            .thenComparing(Evictable::pod, PodInfo.OLDEST_FIRST.reversed());

    public boolean isBudgeted() {
        return !budgets.isEmpty();
    }

    private boolean breaksABudget() {
        return isBudgeted() && budgets.stream().anyMatch(budget -> budget.allowed() <= 0);
    }
}
