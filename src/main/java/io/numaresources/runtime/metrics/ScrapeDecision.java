package io.numaresources.runtime.metrics;

/** The answer to a request for metrics. */
enum ScrapeDecision {
    ALLOWED(200, "allowed"),
    UNAUTHENTICATED(401, "send a bearer token that the API server accepts"),
    FORBIDDEN(403, "this caller may not get /metrics: bind it to the ClusterRole numaresources-metrics-reader"),
    THROTTLED(429, "too many new tokens: try again in a second"),
    UNREVIEWED(503, "the API server could not review the token");

    private final int status;
    private final String explanation;

    ScrapeDecision(int status, String explanation) {
        this.status = status;
        this.explanation = explanation;
    }

    int status() {
        return status;
    }

    String explanation() {
        return explanation;
    }
}
