package io.numaresources.health.exporters;

import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetStatus;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The progress of one exporter DaemonSet's rollout.
 *
 * @param observed whether its controller has seen its present spec; until then the counts are of the old one
 */
public record ExporterProgress(String name, boolean observed, int desired, int scheduled, int updated, int ready) {

    public static ExporterProgress of(DaemonSet daemonSet) {
        DaemonSetStatus status = Objects.requireNonNullElseGet(daemonSet.getStatus(), DaemonSetStatus::new);
        return new ExporterProgress(
                daemonSet.getMetadata().getName(),
                daemonSet.getMetadata().getGeneration().equals(status.getObservedGeneration()),
                count(status.getDesiredNumberScheduled()),
                count(status.getCurrentNumberScheduled()),
                count(status.getUpdatedNumberScheduled()),
                count(status.getNumberReady()));
    }

    public boolean settled() {
        return observed && updated >= desired && ready >= desired;
    }

    public boolean isUpdating() {
        return !observed || updated < desired;
    }

    public boolean lacksPods() {
        return observed && scheduled < desired;
    }

    public boolean runsNowhere() {
        return observed && desired == 0;
    }

    String describe() {
        return observed
                ? "DaemonSet %s: %d of %d exporters are up to date and %d are ready."
                        .formatted(name, updated, desired, ready)
                : "DaemonSet %s is starting to update.".formatted(name);
    }

    private static int count(@Nullable Integer value) {
        return value == null ? 0 : value;
    }
}
