package io.numaresources.placement;

import io.numaresources.admission.NodeState;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.Zone;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Ranks the nodes that fit, from 0 to 10. The quality of the placement comes first and the strategy after it;
 * kube-scheduler's own resource scores break ties.
 */
public record Scorer(Strategy strategy, Map<String, Long> weights) {
    private static final int NO_POLICY = 0;
    private static final int MANY_ZONES = 1;
    private static final int TWO_ZONES_AT_RISK = 2;
    private static final int TWO_ZONES = 3;
    private static final int ONE_ZONE_AT_RISK = 4;
    private static final int ONE_ZONE = 6;
    private static final int BEST = 10;

    public Scorer {
        weights = weights.isEmpty() ? Map.of("cpu", 1L, "memory", 1L) : Map.copyOf(weights);
    }

    public int score(NodeLedger node, Fit.Fits fit) {
        NodeState before = node.expected().orElse(null);
        if (before == null
                || fit.holding().isEmpty()
                || before.machine().policy().alignment() == Alignment.NONE) {
            return NO_POLICY;
        }
        if (fit.zones().size() > 2) {
            return MANY_ZONES;
        }
        if (fit.zones().size() == 2 || !fit.aligned()) {
            return fit.restartSafe() ? TWO_ZONES : TWO_ZONES_AT_RISK;
        }
        double merit = merit(before.plus(fit.holding()), fit);
        return fit.restartSafe()
                ? ONE_ZONE + (int) Math.round(merit * (BEST - ONE_ZONE))
                : ONE_ZONE_AT_RISK + (int) Math.round(merit);
    }

    /** From 0 to 1. */
    private double merit(NodeState after, Fit.Fits fit) {
        return switch (strategy) {
            case LeastAllocated -> 1 - weightedUse(after);
            case MostAllocated -> weightedUse(after);
            case BalancedAllocation -> 1 - imbalance(after, zone -> fit.zones().contains(zone.id()));
            case LeastNUMANodes -> 1;
        };
    }

    private double weightedUse(NodeState state) {
        double sum = 0;
        double total = 0;
        for (var weight : weights.entrySet()) {
            double use = use(state, weight.getKey(), _ -> true);
            if (!Double.isNaN(use)) {
                sum += use * weight.getValue();
                total += weight.getValue();
            }
        }
        return total > 0 ? sum / total : 0;
    }

    private double imbalance(NodeState state, Predicate<Zone> zones) {
        DoubleSummaryStatistics uses = weights.keySet().stream()
                .mapToDouble(resource -> use(state, resource, zones))
                .filter(use -> !Double.isNaN(use))
                .summaryStatistics();
        return uses.getCount() == 0 ? 0 : uses.getMax() - uses.getMin();
    }

    /** The share that is held; not a number if the zones have none of the resource. */
    private static double use(NodeState state, String resource, Predicate<Zone> zones) {
        double allocatable = 0;
        double free = 0;
        for (Zone zone : state.machine().zones()) {
            if (zones.test(zone)) {
                allocatable += state.allocatable(resource, zone.id());
                free += state.free(resource, zone.id());
            }
        }
        return allocatable == 0 ? Double.NaN : Math.clamp(1 - free / allocatable, 0, 1);
    }
}
