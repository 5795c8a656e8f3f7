package io.numaresources.extender;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The detector of a loop that has stopped making progress. It counts its own ticks and reads no clock, so a process
 * that was paused as a whole is not taken for a stuck one.
 */
final class Watchdog {
    private static final Duration TICK = Duration.ofSeconds(1);

    /** Longer than one request to the API server may take. */
    static final int TICKS_UNTIL_UNREADY = 12;

    static final int TICKS_UNTIL_DEAD = 25;

    private final AtomicInteger silentTicks = new AtomicInteger();

    void progress() {
        silentTicks.set(0);
    }

    void tick() {
        silentTicks.incrementAndGet();
    }

    boolean isReady() {
        return silentTicks.get() < TICKS_UNTIL_UNREADY;
    }

    boolean isLive() {
        return silentTicks.get() < TICKS_UNTIL_DEAD;
    }

    /** Calls {@code onStuck} at most once, on a thread of its own. */
    void start(Runnable onStuck) {
        Thread.ofPlatform().name("watchdog").daemon().start(() -> {
            try {
                while (isLive()) {
                    Thread.sleep(TICK);
                    tick();
                }
                onStuck.run();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
