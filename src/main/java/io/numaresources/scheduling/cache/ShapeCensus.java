package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.PodInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The count of the cluster's running and waiting pods by size. Any thread may use it. */
final class ShapeCensus {
    /** Each shape costs time for every pod on every node, and more of them gained nothing. */
    private static final int MOST_SHAPES = 12;

    /** Amounts that agree in this many leading bits are one size. */
    private static final int BITS = 3;

    /** A new mix outdates every remembered score, so it is made once one pod in this many has come or gone. */
    private static final int TURNOVER = 16;

    private static final class Tally {
        final Map<String, Double> sums = new TreeMap<>();
        int pods;
        int waiting;
    }

    private final Map<Map<String, Long>, Tally> bySize = new HashMap<>();
    private int pods;
    private int changes;
    private boolean waitingChanged;
    private WorkloadMix mix = WorkloadMix.NONE;

    synchronized void replace(@Nullable PodInfo before, @Nullable PodInfo after) {
        if (before != null
                && after != null
                && before.demand().equals(after.demand())
                && counts(before) == counts(after)
                && waits(before) == waits(after)) {
            return;
        }
        if (after != null && counts(after)) {
            count(after, 1);
        }
        if (before != null && counts(before)) {
            count(before, -1);
        }
    }

    private static boolean counts(PodInfo pod) {
        return pod.stage() != PodInfo.Stage.FINISHED
                && pod.metadata().policy().fault() == null
                && (pod.demand().whole().exclusiveCpus() > 0
                        || !pod.demand().whole().extended().isEmpty());
    }

    private static boolean waits(PodInfo pod) {
        return pod.stage() == PodInfo.Stage.PENDING && pod.has(PodInfo.Trait.UNSCHEDULABLE);
    }

    private void count(PodInfo pod, int sign) {
        Map<String, Long> amounts = pod.demand().whole().amounts();
        var size = new HashMap<>(amounts);
        size.replaceAll((_, amount) -> amount & -Math.max(1, Long.highestOneBit(amount) >> (BITS - 1)));
        Tally tally = bySize.computeIfAbsent(size, _ -> new Tally());
        amounts.forEach((resource, amount) -> tally.sums.merge(resource, (double) sign * amount, Double::sum));
        tally.pods += sign;
        if (waits(pod)) {
            waitingChanged |= tally.waiting == 0 || tally.waiting + sign == 0;
            tally.waiting += sign;
        }
        if (tally.pods == 0) {
            bySize.remove(size);
        }
        pods += sign;
        changes++;
    }

    synchronized WorkloadMix mix() {
        if (waitingChanged || changes > pods / TURNOVER) {
            var totals = new HashMap<String, Double>();
            bySize.values()
                    .forEach(tally -> tally.sums.forEach((resource, sum) -> totals.merge(resource, sum, Double::sum)));
            mix = new WorkloadMix(bySize.values().stream()
                    .map(tally -> Map.entry(tally, importance(tally, totals)))
                    .sorted(Map.Entry.<Tally, Double>comparingByValue().reversed())
                    .limit(MOST_SHAPES)
                    .map(ranked -> shape(ranked.getKey()))
                    .toList());
            changes = 0;
            waitingChanged = false;
        }
        return mix;
    }

    /** A pod's largest share of what all ask for, times the root of their number: rare large pods are those that wait. */
    private static double importance(Tally tally, Map<String, Double> totals) {
        double share = tally.sums.entrySet().stream()
                .mapToDouble(sum -> sum.getValue() / totals.getOrDefault(sum.getKey(), 1.0))
                .max()
                .orElse(0);
        return share / Math.sqrt(tally.pods) * (tally.waiting > 0 ? MOST_SHAPES : 1);
    }

    private static WorkloadMix.Shape shape(Tally tally) {
        var mean = new HashMap<>(tally.sums);
        mean.replaceAll((_, sum) -> sum / tally.pods);
        return new WorkloadMix.Shape(Map.copyOf(mean), tally.pods, tally.waiting > 0);
    }
}
