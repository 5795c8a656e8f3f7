package io.numaresources.serving;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides who may scrape, while bounding the load that callers can put on the API server through us. */
final class ScrapeGate {
    static final int MAX_TOKEN_LENGTH = 16 * 1024;
    static final int REVIEWS_PER_SECOND = 5;
    static final Duration TRUST = Duration.ofMinutes(2);
    private static final String SCHEME = "Bearer ";

    private final Function<String, Access> reviewer;
    private final InstantSource clock;
    // Only allowed tokens are kept, so strangers can neither fill this nor push a scraper out of it.
    private final Map<String, Instant> trustedUntil = new ConcurrentHashMap<>();
    private long second;
    private int reviews;

    ScrapeGate(Function<String, Access> reviewer, InstantSource clock) {
        this.reviewer = reviewer;
        this.clock = clock;
    }

    Access check(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return Access.UNAUTHENTICATED;
        }
        String token = authorization.substring(SCHEME.length()).strip();
        if (token.isEmpty() || token.length() > MAX_TOKEN_LENGTH) {
            return Access.UNAUTHENTICATED;
        }
        Instant now = clock.instant();
        trustedUntil.values().removeIf(now::isAfter);
        if (trustedUntil.containsKey(token)) {
            return Access.ALLOWED;
        }
        if (!mayReview(now)) {
            return Access.THROTTLED;
        }
        Access access = reviewer.apply(token);
        if (access == Access.ALLOWED) {
            trustedUntil.put(token, now.plus(TRUST));
        }
        return access;
    }

    private synchronized boolean mayReview(Instant now) {
        if (now.getEpochSecond() != second) {
            second = now.getEpochSecond();
            reviews = 0;
        }
        return ++reviews <= REVIEWS_PER_SECOND;
    }
}
