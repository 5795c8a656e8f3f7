package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.k8s.PodName;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StaleWatchDetectorTest {
    private static final PodName FIRST = new PodName("default", "first");
    private static final PodName SECOND = new PodName("default", "second");

    private final StaleWatchDetector staleWatch = new StaleWatchDetector();

    @Test
    void aPodThatTheWatchShowsInTimeCallsForNoList() {
        assertThat(unwatchedAt(0, FIRST)).isFalse();
        assertThat(staleWatch.needsRelist(Set.of(FIRST), Set.of(FIRST), Instant.ofEpochSecond(10)))
                .isFalse();
    }

    @Test
    void aPodThatStaysAStrangerCallsForOneList() {
        assertThat(unwatchedAt(0, FIRST)).isFalse();
        assertThat(unwatchedAt(6, FIRST)).isTrue();
        assertThat(unwatchedAt(600, FIRST)).isFalse();
    }

    @Test
    void theNextStrangerWaitsAMinuteForItsList() {
        unwatchedAt(0, FIRST);
        unwatchedAt(6, FIRST);

        assertThat(unwatchedAt(7, FIRST, SECOND)).isFalse();
        assertThat(unwatchedAt(60, FIRST, SECOND)).isFalse();
        assertThat(unwatchedAt(67, FIRST, SECOND)).isTrue();
    }

    private boolean unwatchedAt(int second, PodName... listed) {
        return staleWatch.needsRelist(Set.of(listed), Set.of(), Instant.ofEpochSecond(second));
    }
}
