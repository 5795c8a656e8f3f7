package io.numaresources.serving;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScrapeGateTest {
    private final List<String> reviewed = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final ScrapeGate gate = new ScrapeGate(
            token -> {
                reviewed.add(token);
                return token.equals("good") ? Access.ALLOWED : Access.UNAUTHENTICATED;
            },
            () -> now);

    @Test
    void whatCannotBeATokenCostsTheApiServerNothing() {
        for (String header :
                new String[] {null, "", "Basic abc", "Bearer  ", "Bearer " + "x".repeat(ScrapeGate.MAX_TOKEN_LENGTH + 1)
                }) {
            assertThat(gate.check(header)).isEqualTo(Access.UNAUTHENTICATED);
        }
        assertThat(reviewed).isEmpty();
    }

    @Test
    void anAllowedTokenIsReviewedAgainOnlyWhenItsTrustEnds() {
        gate.check("Bearer good");
        gate.check("bearer good");
        assertThat(reviewed).hasSize(1);

        now = now.plus(ScrapeGate.TRUST).plusSeconds(1);

        assertThat(gate.check("Bearer good")).isEqualTo(Access.ALLOWED);
        assertThat(reviewed).hasSize(2);
    }

    @Test
    void aFloodOfBadTokensIsThrottledAndDoesNotLockOutAKnownScraper() {
        gate.check("Bearer good");
        for (int i = 0; i < 100; i++) {
            gate.check("Bearer bad" + i);
        }

        assertThat(reviewed).hasSize(ScrapeGate.REVIEWS_PER_SECOND);
        assertThat(gate.check("Bearer another")).isEqualTo(Access.THROTTLED);
        assertThat(gate.check("Bearer good")).isEqualTo(Access.ALLOWED);
        now = now.plusSeconds(1);
        assertThat(gate.check("Bearer another")).isEqualTo(Access.UNAUTHENTICATED);
    }
}
