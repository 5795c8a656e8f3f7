package io.numaresources.scheduling.planning;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a set of victims costs, in kube-scheduler's order: disruption budgets, then priority, then number, then age. Each
 * further victim raises it, so the cheapest set that works has none to spare.
 *
 * @param priorities their sum, with each shifted to be positive
 * @param oldest when the oldest of the victims with the highest priority was bound
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/scheduler/framework/preemption/preemption.go">preemption.go</a>
 */
public record EvictionCost(int violations, int highestPriority, long priorities, int count, Instant oldest)
        implements Comparable<EvictionCost> {
    private static final Comparator<EvictionCost> ORDER = Comparator.comparingInt(EvictionCost::violations)
            .thenComparingInt(EvictionCost::highestPriority)
            .thenComparingLong(EvictionCost::priorities)
            .thenComparingInt(EvictionCost::count)
            .thenComparing(EvictionCost::oldest, Comparator.reverseOrder());

    /** {@code elsewhere} are victims on other nodes, which have used some of the budgets. */
    public static EvictionCost of(List<Evictable> victims, List<Evictable> elsewhere) {
        int highest = Integer.MIN_VALUE;
        long priorities = 0;
        Instant oldest = Instant.MAX;
        boolean budgeted = false;
        for (Evictable victim : victims) {
            PodInfo pod = victim.pod();
            if (pod.priority() > highest
                    || (pod.priority() == highest && pod.since().isBefore(oldest))) {
                highest = pod.priority();
                oldest = pod.since();
            }
            priorities += (long) pod.priority() - Integer.MIN_VALUE;
            budgeted |= victim.isBudgeted();
        }
        return new EvictionCost(
                budgeted ? beyondBudgets(victims, elsewhere) : 0, highest, priorities, victims.size(), oldest);
    }

    private static int beyondBudgets(List<Evictable> victims, List<Evictable> elsewhere) {
        var used = new HashMap<PodName, Integer>();
        elsewhere.forEach(victim -> victim.budgets().forEach(budget -> used.merge(budget.name(), 1, Integer::sum)));
        victims.forEach(victim -> victim.budgets().forEach(budget -> used.merge(budget.name(), 1, Integer::sum)));
        // Each budget counts the victims here that are beyond it, so the order of the victims does not matter.
        return victims.stream()
                .flatMap(victim -> victim.budgets().stream())
                .collect(Collectors.groupingBy(budget -> budget, Collectors.counting()))
                .entrySet()
                .stream()
                .mapToInt(here -> (int) Math.clamp(
                        used.getOrDefault(here.getKey().name(), 0)
                                - (long) here.getKey().allowed(),
                        0,
                        here.getValue()))
                .sum();
    }

    @Override
    public int compareTo(EvictionCost other) {
        return ORDER.compare(this, other);
    }
}
