package io.numaresources.runtime.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScrapeAuthorizerTest {
    private static final InetAddress FLOODER = InetAddress.ofLiteral("192.0.2.1");
    private static final InetAddress SCRAPER = InetAddress.ofLiteral("192.0.2.2");

    private final List<String> reviewed = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final ScrapeAuthorizer gate = new ScrapeAuthorizer(
            token -> {
                reviewed.add(token);
                return token.equals("good") ? ScrapeDecision.ALLOWED : ScrapeDecision.UNAUTHENTICATED;
            },
            () -> now);

    @Test
    void whatCannotBeATokenCostsTheApiServerNothing() {
        for (String header : new String[] {
            null, "", "Basic abc", "Bearer  ", "Bearer " + "x".repeat(ScrapeAuthorizer.MAX_TOKEN_LENGTH + 1)
        }) {
            assertThat(gate.check(FLOODER, header)).isEqualTo(ScrapeDecision.UNAUTHENTICATED);
        }
        assertThat(reviewed).isEmpty();
    }

    @Test
    void anAllowedTokenIsReviewedAgainOnlyWhenItsTrustEnds() {
        gate.check(FLOODER, "Bearer good");
        gate.check(FLOODER, "bearer good");
        assertThat(reviewed).hasSize(1);

        now = now.plus(ScrapeAuthorizer.TRUST).plusSeconds(1);

        assertThat(gate.check(FLOODER, "Bearer good")).isEqualTo(ScrapeDecision.ALLOWED);
        assertThat(reviewed).hasSize(2);
    }

    @Test
    void aFloodOfBadTokensIsThrottledAndDoesNotLockOutAKnownScraper() {
        gate.check(FLOODER, "Bearer good");
        for (int i = 0; i < 100; i++) {
            gate.check(FLOODER, "Bearer bad" + i);
        }

        assertThat(reviewed).hasSize(ScrapeAuthorizer.REVIEWS_PER_SECOND);
        assertThat(gate.check(FLOODER, "Bearer another")).isEqualTo(ScrapeDecision.THROTTLED);
        assertThat(gate.check(FLOODER, "Bearer good")).isEqualTo(ScrapeDecision.ALLOWED);
        now = now.plusSeconds(1);
        assertThat(gate.check(FLOODER, "Bearer another")).isEqualTo(ScrapeDecision.UNAUTHENTICATED);
    }

    @Test
    void aFloodLocksOutNeitherANewScraperNorOneWhoseTrustHasEnded() {
        flood();
        assertThat(gate.check(SCRAPER, "Bearer good")).isEqualTo(ScrapeDecision.ALLOWED);

        now = now.plus(ScrapeAuthorizer.TRUST).plusSeconds(1);
        flood();

        assertThat(gate.check(FLOODER, "Bearer good")).isEqualTo(ScrapeDecision.ALLOWED);
        assertThat(reviewed).filteredOn("good"::equals).hasSize(2);
    }

    private void flood() {
        IntStream.range(0, 100).forEach(i -> gate.check(FLOODER, "Bearer bad" + i));
        assertThat(gate.check(FLOODER, "Bearer bad")).isEqualTo(ScrapeDecision.THROTTLED);
    }
}
