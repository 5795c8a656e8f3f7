package io.numaresources.compat;

import java.time.Duration;

/** Writes durations as Kubernetes does, such as 1m30s. */
public final class DurationText {
    private DurationText() {}

    /** In whole seconds. */
    public static String of(Duration duration) {
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
        return hours + minutes + duration.toSecondsPart() + "s";
    }
}
