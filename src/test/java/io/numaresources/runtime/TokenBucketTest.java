package io.numaresources.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TokenBucketTest {
    @Test
    void itAllowsABurstAndThenATrickle() {
        var bucket = new TokenBucket(25, Duration.ofSeconds(2));

        assertThat(taken(bucket, Instant.EPOCH)).isEqualTo(25);
        assertThat(taken(bucket, Instant.EPOCH.plusSeconds(6))).isEqualTo(3);
        assertThat(taken(bucket, Instant.EPOCH.plusSeconds(3_600))).isEqualTo(25);
    }

    private static long taken(TokenBucket bucket, Instant now) {
        return IntStream.range(0, 1_000).filter(_ -> bucket.tryTake(now)).count();
    }
}
