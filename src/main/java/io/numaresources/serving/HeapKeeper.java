package io.numaresources.serving;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Keeps the heap near what is live. Left alone, the serial collector grows its old generation to hold garbage, and
 * collects it only at {@code -Xmx}, which has to suit the largest cluster.
 */
public final class HeapKeeper {
    private static final Duration LOOK = Duration.ofSeconds(1);

    /** The heap may grow by one part in this many before it is collected. */
    private static final int GROWTH = 10;

    /** Collections that we ask for take at most one part in this many of the time. */
    private static final int REST = 30;

    private final LongSupplier committed;
    private final Runnable collect;
    private long settled;

    HeapKeeper(LongSupplier committed, Runnable collect) {
        this.committed = committed;
        this.collect = collect;
        settled = committed.getAsLong();
    }

    /** The first look is late enough not to hold up the start. */
    public static void start(BooleanSupplier mayPause) {
        var keeper = new HeapKeeper(Runtime.getRuntime()::totalMemory, System::gc);
        Thread.ofPlatform().name("heap-keeper").daemon().start(() -> {
            try {
                Thread.sleep(Duration.ofSeconds(5));
                while (true) {
                    long start = System.nanoTime();
                    if (mayPause.getAsBoolean()) {
                        keeper.look();
                    }
                    Duration rest = Duration.ofNanos(System.nanoTime() - start).multipliedBy(REST);
                    Thread.sleep(rest.compareTo(LOOK) > 0 ? rest : LOOK);
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
    }

    void look() {
        long now = committed.getAsLong();
        if (now > settled + settled / GROWTH) {
            collect.run();
            settled = committed.getAsLong();
        } else {
            settled = Math.min(settled, now);
        }
    }
}
