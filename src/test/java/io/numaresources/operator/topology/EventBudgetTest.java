package io.numaresources.operator.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventBudgetTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final EventBudget budget = new EventBudget();

    @Test
    void aFloodGetsABurstThenATrickleAndQuietSavesUpOneBurstOnly() {
        assertThat(granted(START)).isEqualTo(25);
        assertThat(granted(START.plusSeconds(10))).isEqualTo(5);
        assertThat(granted(START.plusSeconds(86_400))).isEqualTo(25);
    }

    private long granted(Instant now) {
        return IntStream.range(0, 5_000).filter(_ -> budget.take(now)).count();
    }
}
