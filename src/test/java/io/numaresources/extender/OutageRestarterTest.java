package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class OutageRestarterTest {
    private boolean connected = true;
    private int restarts;
    private final OutageRestarter restarter = new OutageRestarter(() -> connected, () -> restarts++);

    @Test
    void restartsTheSchedulerOnlyOnceALongOutageIsOver() {
        connected = false;
        restarter.pass(OutageRestarter.LONG_OUTAGE.multipliedBy(3));
        restarter.pass(Duration.ofSeconds(1));
        assertThat(restarts).isZero();

        connected = true;
        restarter.pass(Duration.ofSeconds(1));
        restarter.pass(OutageRestarter.BETWEEN_RESTARTS);
        assertThat(restarts).isOne();
    }

    @Test
    void shortOutagesDoNotAddUp() {
        for (int i = 0; i < 5; i++) {
            outage(OutageRestarter.LONG_OUTAGE.minusSeconds(1));
        }
        assertThat(restarts).isZero();
    }

    @Test
    void aServerThatComesAndGoesDoesNotPutTheSchedulerIntoACrashLoop() {
        for (int i = 0; i < 5; i++) {
            outage(OutageRestarter.LONG_OUTAGE);
        }
        assertThat(restarts).isOne();

        restarter.pass(OutageRestarter.BETWEEN_RESTARTS);
        outage(OutageRestarter.LONG_OUTAGE);
        assertThat(restarts).isEqualTo(2);
    }

    private void outage(Duration length) {
        connected = false;
        restarter.pass(length);
        connected = true;
        restarter.pass(Duration.ofSeconds(1));
    }
}
