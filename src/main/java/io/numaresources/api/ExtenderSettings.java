package io.numaresources.api;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the operator tells an extender.
 *
 * @param leaseName the Lease, in the extender's namespace, that its kube-scheduler must hold
 * @param resourceWeights by resource name; empty means CPU and memory alike
 * @param wakeByAnnotation for kube-schedulers before 1.32, which do not retry a pod when only its status changes
 */
public record ExtenderSettings(
        String schedulerName,
        String leaseName,
        Strategy strategy,
        Map<String, Long> resourceWeights,
        List<Profile> profiles,
        boolean requireRestartSafety,
        Preemption preemption,
        boolean wakeByAnnotation,
        boolean debug) {
    public static final String VARIABLE = "EXTENDER_SETTINGS";

    public enum Strategy {
        LeastFragmented,
        LeastAllocated,
        MostAllocated,
        BalancedAllocation,
        LeastNUMANodes
    }

    /** A further name of the same scheduler, with a strategy of its own. */
    public record Profile(String schedulerName, Strategy strategy, Map<String, Long> resourceWeights) {}

    /** Who evicts for a pod that is held only by zones. */
    public enum Preemption {
        NOBODY,
        EXTENDER,
        /** From 1.38 on kube-scheduler asks the extender for the victims. */
        KUBE_SCHEDULER
    }

    public ExtenderSettings {
        resourceWeights = Map.copyOf(resourceWeights);
        profiles = List.copyOf(profiles);
    }

    public ExtenderSettings with(Strategy other) {
        return new ExtenderSettings(
                schedulerName,
                leaseName,
                other,
                resourceWeights,
                profiles,
                requireRestartSafety,
                preemption,
                wakeByAnnotation,
                debug);
    }

    public Set<String> schedulerNames() {
        return Stream.concat(Stream.of(schedulerName), profiles.stream().map(Profile::schedulerName))
                .collect(Collectors.toUnmodifiableSet());
    }

    public static ExtenderSettings fromJson(String json) {
        return SettingsJson.read(VARIABLE, json, ExtenderSettings.class);
    }

    public String toJson() {
        return SettingsJson.write(this);
    }

    /** The weights that a scoring strategy uses, by resource name. With none given, CPU and memory count alike. */
    public static Map<String, Long> weightsOrDefault(Map<String, Long> given) {
        return given.isEmpty() ? new TreeMap<>(Map.of("cpu", 1L, "memory", 1L)) : given;
    }
}
