package io.numaresources.admission;

import java.util.Map;

/** The amounts that most pods are limited to, kept out of a map because filter compares them for every node. */
public record Totals(long millicores, long memory, long pods) {

    public static Totals of(Map<String, Long> amounts) {
        return new Totals(
                amounts.getOrDefault(Quantities.CPU, 0L),
                amounts.getOrDefault(Quantities.MEMORY, 0L),
                amounts.getOrDefault(Quantities.PODS, 0L));
    }

    static boolean counts(String resource) {
        return resource.equals(Quantities.CPU)
                || resource.equals(Quantities.MEMORY)
                || resource.equals(Quantities.PODS);
    }

    /** True only if the pod asks for nothing else, and for no more than these. */
    public boolean surelyCover(Parcels pod) {
        Totals asked = pod.totals;
        return asked != null && asked.millicores <= millicores && asked.memory <= memory && asked.pods <= pods;
    }
}
