package io.numaresources.scheduling.scoring;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * The ranking of the nodes that fit, by one strategy. The quality of the placement comes first and the strategy after it;
 * kube-scheduler's own resource scores break ties. Only the order of the scores counts.
 */
public final class Scorer {
    private static final int NO_POLICY = 0;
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

    /** Whether it packs by the cluster's {@link WorkloadMix}, and so has to keep replicas apart itself. */
    public boolean isLeastFragmented() {
        return strategy == Strategy.LeastFragmented;
    }

    /** Whether the score is that of a pod that the kubelet aligns. */
    static boolean isAligned(double score) {
        return score >= MANY_ZONES;
    }

    /** A score below that of every node that fits, and above that of a node that does not. */
    static double lastChoice(double score) {
        return score / 10_000;
    }

    /** {@code zones} is empty if the pod would hold nothing. */
    public double score(NodeUtilization node, ScoreRequest pod, ZoneSet zones, boolean aligned, boolean restartSafe) {
        ZoneCapacity room = node.node.room();
        if (room == null || !room.aligns()) {
            return NO_POLICY + (isLeastFragmented() ? fraction(0) : 0);
        }
        int quality = quality(zones, aligned, restartSafe);
        if (isLeastFragmented()) {
            return quality + fraction(node.usable(room, pod).loss(pod, zones));
        }
        if (quality < ONE_ZONE_AT_RISK) {
            return quality;
        }
        long within = strategy == Strategy.BalancedAllocation ? zones.bits() : ALL_ZONES;
        double merit = merit(resource -> room.use(resources[resource], within, pod.vector), strategy);
        return quality + (int) Math.round(restartSafe ? merit * (BEST - ONE_ZONE) : merit);
    }

    private static int quality(ZoneSet zones, boolean aligned, boolean restartSafe) {
        if (zones.isEmpty()) {
            return NO_POLICY;
        }
        if (zones.size() > 2) {
            return MANY_ZONES;
        }
        if (zones.size() == 2 || !aligned) {
            return restartSafe ? TWO_ZONES : TWO_ZONES_AT_RISK;
        }
        return restartSafe ? ONE_ZONE : ONE_ZONE_AT_RISK;
    }

    /** Between 0.01 and 0.99, and higher for a smaller loss. */
    private static double fraction(double loss) {
        return 0.5 - 0.49 * loss / (1 + Math.abs(loss));
    }

    /** Whether the pod asks for any of the resources that are weighed. */
    public boolean weighs(PodDemand pod) {
        return Stream.of(resources).anyMatch(resource -> pod.requests().getOrDefault(resource, 0L) > 0);
    }

    /** Ranks a node with the pod added, much as the in-tree plugin that breaks this strategy's ties does. */
    public int tieBreak(NodeUtilization node, PodDemand pod) {
        double merit = merit(
                resource -> node.useWith(resources[resource], pod.requests().getOrDefault(resources[resource], 0L)),
                strategy == Strategy.LeastNUMANodes ? Strategy.LeastAllocated : strategy);
        return (int) (merit * BEST_TIE_BREAK);
    }

    /** From 0 to 1, given the share of each resource that is in use. */
    private double merit(IntToDoubleFunction uses, Strategy by) {
        return switch (by) {
            case LeastAllocated, LeastFragmented -> 1 - weightedUse(uses);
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
