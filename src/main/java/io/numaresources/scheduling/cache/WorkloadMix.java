package io.numaresources.scheduling.cache;

import java.util.List;
import java.util.Map;

/** The shapes of pod that matter most in a cluster, for which room is worth keeping. Equal only to itself. */
public final class WorkloadMix {
    public static final WorkloadMix NONE = new WorkloadMix(List.of());

    /**
     * Pods of much the same size.
     *
     * @param amounts their mean, in whole CPUs, bytes or devices
     * @param waiting whether one of them fits nowhere now
     */
    public record Shape(Map<String, Double> amounts, int pods, boolean waiting) {}

    public final List<Shape> shapes;

    WorkloadMix(List<Shape> shapes) {
        this.shapes = shapes;
    }
}
