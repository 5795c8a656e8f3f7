package io.numaresources.operator.topology;

import java.time.Duration;
import java.time.Instant;

/** Allows a burst of Events and then a trickle, as one fault may strike thousands of nodes at once. */
final class EventBudget {
    static final int BURST = 25;
    static final Duration REFILL = Duration.ofSeconds(2);

    private Instant fullAt = Instant.EPOCH;

    synchronized boolean take(Instant now) {
        Instant next = (fullAt.isAfter(now) ? fullAt : now).plus(REFILL);
        if (next.isAfter(now.plus(REFILL.multipliedBy(BURST)))) {
            return false;
        }
        fullAt = next;
        return true;
    }
}
