package io.numaresources.scheduling.scoring;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;

/**
 * The ranking of the nodes that fit, from 0 to 10. The quality of the placement comes first and the strategy after it;
 * kube-scheduler's own resource scores break ties.
 */
public final class Scorer {
    public static final int NO_POLICY = 0;
    static final int BEST_TIE_BREAK = 100;
    private static final int MANY_ZONES = 1;
    private static final int TWO_ZONES_AT_RISK = 2;
    private static final int TWO_ZONES = 3;
    private static final int ONE_ZONE_AT_RISK = 4;
    private static final int ONE_ZONE = 6;
    private static final int BEST = 10;
    private static final long ALL_ZONES = -1;

    private final Strategy strategy;
    private final String[] resources;
    private final long[] weights;

    public Scorer(Strategy strategy, Map<String, Long> weights) {
        Map<String, Long> named = new TreeMap<>(ExtenderSettings.weightsOrDefault(weights));
        this.strategy = strategy;
        this.resources = named.keySet().stream().map(String::intern).toArray(String[]::new);
        this.weights = Arrays.stream(resources)
                .mapToLong(name -> named.getOrDefault(name, 0L))
                .toArray();
    }

    public int score(NodeInfo node, PodRequestVector pod, FilterResult.Fits fit) {
        ZoneCapacity room = node.room();
        return room == null || fit.allocation().isEmpty() || !room.aligns()
                ? NO_POLICY
                : score(room, pod, fit.zones(), fit.aligned(), fit.restartSafe());
    }

    public int score(ZoneCapacity room, PodRequestVector pod, ZoneSet zones, boolean aligned, boolean restartSafe) {
        if (zones.size() > 2) {
            return MANY_ZONES;
        }
        if (zones.size() == 2 || !aligned) {
            return restartSafe ? TWO_ZONES : TWO_ZONES_AT_RISK;
        }
        long within = strategy == Strategy.BalancedAllocation ? zones.bits() : ALL_ZONES;
        double merit = merit(resource -> room.use(resources[resource], within, pod), strategy);
        return restartSafe
                ? ONE_ZONE + (int) Math.round(merit * (BEST - ONE_ZONE))
                : ONE_ZONE_AT_RISK + (int) Math.round(merit);
    }

    public NodeUtilization load(NodeInfo node) {
        return new NodeUtilization(node, resources);
    }

    /** Of the resources that are weighed. */
    public long[] requests(PodDemand pod) {
        return NodeUtilization.select(pod.requests(), resources);
    }

    /** Ranks a node with these requests added, much as the in-tree plugin of the same strategy does. */
    public int tieBreak(NodeUtilization node, long[] requests) {
        double merit = merit(
                resource -> node.useWith(resource, requests[resource]),
                strategy == Strategy.LeastNUMANodes ? Strategy.LeastAllocated : strategy);
        return (int) (merit * BEST_TIE_BREAK);
    }

    /** From 0 to 1, given the share of each resource that is in use. */
    private double merit(IntToDoubleFunction uses, Strategy by) {
        return switch (by) {
            case LeastAllocated -> 1 - weightedUse(uses);
            case MostAllocated -> weightedUse(uses);
            case BalancedAllocation -> 1 - imbalance(uses);
            case LeastNUMANodes -> 1;
        };
    }

    private double weightedUse(IntToDoubleFunction uses) {
        double sum = 0;
        double total = 0;
        for (int i = 0; i < resources.length; i++) {
            double use = uses.applyAsDouble(i);
            if (!Double.isNaN(use)) {
                sum += use * weights[i];
                total += weights[i];
            }
        }
        return total > 0 ? sum / total : 0;
    }

    private double imbalance(IntToDoubleFunction uses) {
        double least = 1;
        double most = 0;
        for (int i = 0; i < resources.length; i++) {
            double use = uses.applyAsDouble(i);
            if (!Double.isNaN(use)) {
                least = Math.min(least, use);
                most = Math.max(most, use);
            }
        }
        return Math.max(0, most - least);
    }
}
