package io.numaresources.runtime;

import java.time.Duration;
import java.time.Instant;

/** A rate limiter that allows a burst and then one more for each interval. */
public final class TokenBucket {
    private final int burst;
    private final Duration interval;
    private Instant fullAt = Instant.EPOCH;

    public TokenBucket(int burst, Duration interval) {
        this.burst = burst;
        this.interval = interval;
    }

    public synchronized boolean tryTake(Instant now) {
        Instant next = (fullAt.isAfter(now) ? fullAt : now).plus(interval);
        if (next.isAfter(now.plus(interval.multipliedBy(burst)))) {
            return false;
        }
        fullAt = next;
        return true;
    }

    public synchronized boolean isFull(Instant now) {
        return !fullAt.isAfter(now);
    }
}
