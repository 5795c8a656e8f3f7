package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.numaresources.api.Defaults;
import io.numaresources.api.ExtenderSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A checked spec with its defaults filled in.
 *
 * @param image the image to probe: the spec's, or kube-scheduler at the cluster's version
 * @param imageIsDefault whether the spec leaves the image to the operator
 * @param weights by resource name, in the spec's order; empty means CPU and memory alike
 */
public record SchedulerSettings(
        ImageReference image,
        boolean imageIsDefault,
        String schedulerName,
        int verbosity,
        ExtenderSettings.Strategy strategy,
        Map<String, Long> weights,
        List<ExtenderSettings.Profile> profiles,
        boolean requireRestartSafety,
        Plugin plugin,
        Pods pods,
        Duration probeDeadline,
        Duration rolloutDeadline) {

    /** The scheduler name and the lease of a trial run, which no workload uses. */
    public static final String TRIAL_NAME = "numa-scheduler-trial";

    /** The scheduler's own name and strategy, and then the further ones. */
    public List<ExtenderSettings.Profile> allProfiles() {
        return Stream.concat(
                        Stream.of(new ExtenderSettings.Profile(schedulerName, strategy, weights)), profiles.stream())
                .toList();
    }

    public SchedulerSettings withImage(ImageReference other) {
        return new SchedulerSettings(
                other,
                imageIsDefault,
                schedulerName,
                verbosity,
                strategy,
                weights,
                profiles,
                requireRestartSafety,
                plugin,
                pods,
                probeDeadline,
                rolloutDeadline);
    }

    /** What the plugin reads. Null means that the user did not ask, so an image may go without. */
    public record Plugin(
            @Nullable Long resyncSeconds,
            @Nullable Boolean dumpStatus,
            @Nullable Boolean detectAllPods,
            @Nullable Boolean dedicatedInformer,
            @Nullable Boolean preemption) {

        public long effectiveResyncSeconds() {
            return requireNonNullElse(resyncSeconds, (long) Defaults.CACHE_RESYNC_SECONDS);
        }
    }

    public record Pods(
            List<LocalObjectReference> pullSecrets,
            ResourceRequirements schedulerResources,
            ResourceRequirements extenderResources,
            Map<String, String> nodeSelector,
            List<Toleration> tolerations,
            String priorityClass) {}
}
