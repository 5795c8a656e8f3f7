package io.numaresources.health;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * The times at which the states that the operator follows began, by the operator's own clock. An object's timestamps
 * come from the clock of a node or of the API server, which may be far off, so they date only the states that are there
 * at the first look.
 */
public final class FirstSeenTimes {
    public static final FirstSeenTimes NONE = new FirstSeenTimes(Map.of(), false);

    private final Map<String, Instant> byState;
    private final boolean hasLooked;

    private FirstSeenTimes(Map<String, Instant> byState, boolean hasLooked) {
        this.byState = byState;
        this.hasLooked = hasLooked;
    }

    /** The times after a look that finds these states, each with the time that its object gives. */
    public FirstSeenTimes after(Map<String, Instant> stamps, Instant now) {
        var next = new HashMap<String, Instant>();
        stamps.forEach((state, stamp) ->
                next.put(state, byState.getOrDefault(state, hasLooked || stamp.isAfter(now) ? now : stamp)));
        return new FirstSeenTimes(next, true);
    }

    /** A state that the last look did not find begins now. */
    public Instant of(String state, Instant now) {
        return byState.getOrDefault(state, now);
    }
}
