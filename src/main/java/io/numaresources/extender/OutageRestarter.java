package io.numaresources.extender;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loop that restarts this pod's kube-scheduler when the API server is back from an outage. Each of its watches would wait up to a
 * minute to reconnect, and as long again to list. A new process lists at once.
 */
final class OutageRestarter {
    private static final Logger LOG = LoggerFactory.getLogger(OutageRestarter.class);
    private static final Duration TICK = Duration.ofMillis(250);

    /** After a shorter outage, the watches are back about as soon as a new process would be. */
    static final Duration LONG_OUTAGE = Duration.ofSeconds(20);

    /** The kubelet doubles its delay for each restart, until a container has run this long. */
    static final Duration BETWEEN_RESTARTS = Duration.ofMinutes(10);

    private final BooleanSupplier connected;
    private final Runnable restartScheduler;
    private Duration away = Duration.ZERO;
    private Duration sinceRestart = BETWEEN_RESTARTS;

    /** {@code connected} tells whether a watch of ours is open. kube-scheduler shares our network. */
    OutageRestarter(BooleanSupplier connected, Runnable restartScheduler) {
        this.connected = connected;
        this.restartScheduler = restartScheduler;
    }

    /** Returns only when interrupted. It counts ticks, so a process that was paused sees no outage. */
    void run() {
        try {
            while (true) {
                Thread.sleep(TICK);
                pass(TICK);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    void pass(Duration time) {
        sinceRestart = sinceRestart.plus(time);
        boolean wasLong = away.compareTo(LONG_OUTAGE) >= 0;
        if (!connected.getAsBoolean()) {
            away = away.plus(time);
            return;
        }
        if (wasLong && sinceRestart.compareTo(BETWEEN_RESTARTS) >= 0) {
            LOG.warn(
                    "The API server is back after {} s; restarting kube-scheduler, whose watches would return late",
                    away.toSeconds());
            sinceRestart = Duration.ZERO;
            restartScheduler.run();
        }
        away = Duration.ZERO;
    }
}
