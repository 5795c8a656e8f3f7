package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpecBuilder;
import io.numaresources.k8s.Leases;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseDeadlineTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private Duration elapsed = Duration.ZERO;
    private final LeaseDeadline deadline = new LeaseDeadline(() -> elapsed.toNanos());

    @Test
    void bindsEndWellBeforeAStandbyMayTakeOverThoughTheClockIsSetBack() {
        Instant setBack = START.minusSeconds(3600);
        assertThat(deadline.lasts(renewedAt(START), setBack)).isTrue();

        elapsed = Duration.ofSeconds(9);
        assertThat(deadline.lasts(renewedAt(START), setBack)).isTrue();
        elapsed = Duration.ofSeconds(10);
        assertThat(deadline.lasts(renewedAt(START), setBack)).isFalse();

        assertThat(deadline.lasts(renewedAt(setBack), setBack)).isTrue();
    }

    @Test
    void aRenewalThatArrivesLateCountsFromWhenItWasMade() {
        assertThat(deadline.lasts(renewedAt(START), START.plusSeconds(11))).isFalse();
    }

    private static LeaseSpec renewedAt(Instant time) {
        return new LeaseSpecBuilder()
                .withRenewTime(time.atZone(ZoneOffset.UTC))
                .withLeaseDurationSeconds(15)
                .build();
    }

    @ParameterizedTest
    @CsvSource({"pod_1234, true", "pod-2_1234, false", ", false"})
    void aLeaseIsHeldOnlyByThePodThatItNames(String holder, boolean held) {
        assertThat(Leases.isHeldBy(
                        new LeaseSpecBuilder().withHolderIdentity(holder).build(), "pod"))
                .isEqualTo(held);
    }
}
