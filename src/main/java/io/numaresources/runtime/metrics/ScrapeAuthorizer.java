package io.numaresources.runtime.metrics;

import io.numaresources.runtime.TokenBucket;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The authorizer of requests for metrics. It limits the token reviews that each address can cause, so that a caller with
 * bad tokens slows only itself.
 */
final class ScrapeAuthorizer {
    static final int MAX_TOKEN_LENGTH = 16 * 1024;
    static final int REVIEWS_PER_SECOND = 5;
    static final Duration TRUST = Duration.ofMinutes(2);

    /** For this long, a token that was allowed is reviewed again outside the limit. */
    private static final Duration REMEMBERED = Duration.ofHours(1);

    private static final String SCHEME = "Bearer ";

    private final Function<String, ScrapeDecision> reviewer;
    private final InstantSource clock;
    private final Map<String, Instant> allowedAt = new ConcurrentHashMap<>();
    private final Map<InetAddress, TokenBucket> limits = new ConcurrentHashMap<>();

    ScrapeAuthorizer(Function<String, ScrapeDecision> reviewer, InstantSource clock) {
        this.reviewer = reviewer;
        this.clock = clock;
    }

    ScrapeDecision check(InetAddress caller, @Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return ScrapeDecision.UNAUTHENTICATED;
        }
        String token = authorization.substring(SCHEME.length()).strip();
        if (token.isEmpty() || token.length() > MAX_TOKEN_LENGTH) {
            return ScrapeDecision.UNAUTHENTICATED;
        }
        Instant now = clock.instant();
        allowedAt.values().removeIf(now.minus(REMEMBERED)::isAfter);
        Instant allowed = allowedAt.get(token);
        if (allowed != null && !now.isAfter(allowed.plus(TRUST))) {
            return ScrapeDecision.ALLOWED;
        }
        if (allowed == null && !mayReview(caller, now)) {
            return ScrapeDecision.THROTTLED;
        }
        ScrapeDecision access = reviewer.apply(token);
        if (access == ScrapeDecision.ALLOWED) {
            allowedAt.put(token, now);
        } else if (access != ScrapeDecision.UNREVIEWED) {
            allowedAt.remove(token);
        }
        return access;
    }

    private synchronized boolean mayReview(InetAddress caller, Instant now) {
        limits.values().removeIf(limit -> limit.isFull(now));
        return limits.computeIfAbsent(
                        caller,
                        _ -> new TokenBucket(
                                REVIEWS_PER_SECOND, Duration.ofSeconds(1).dividedBy(REVIEWS_PER_SECOND)))
                .tryTake(now);
    }
}
