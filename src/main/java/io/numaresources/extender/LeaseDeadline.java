package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * The time for which one renewal of our lease allows binds. That is two thirds of its duration, so that a bind under
 * way lands before a standby may take over. It is on the monotonic clock, so setting the node's time back does not
 * extend it.
 */
final class LeaseDeadline {
    private final LongSupplier nanoTime;
    private Instant renewal = Instant.MIN;
    private long end;

    LeaseDeadline(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    synchronized boolean lasts(LeaseSpec held, Instant now) {
        if (held.getRenewTime() == null || held.getLeaseDurationSeconds() == null) {
            return false;
        }
        Instant renewed = held.getRenewTime().toInstant();
        if (!renewed.equals(renewal)) {
            Duration age = now.isAfter(renewed) ? Duration.between(renewed, now) : Duration.ZERO;
            Duration allowed = Duration.ofSeconds(held.getLeaseDurationSeconds())
                    .multipliedBy(2)
                    .dividedBy(3);
            renewal = renewed;
            end = nanoTime.getAsLong() + allowed.minus(age).toNanos();
        }
        return nanoTime.getAsLong() - end < 0;
    }
}
