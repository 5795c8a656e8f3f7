package io.numaresources.extender;

import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * The way that this pod leaves service: it binds no more, its kube-scheduler releases the lease, and the extender
 * exits.
 */
final class LeaderShutdown {
    private final AtomicBoolean begun = new AtomicBoolean();
    private final Runnable stopScheduler;
    private final Runnable exit;

    LeaderShutdown(Runnable stopScheduler, Runnable exit) {
        this.stopScheduler = stopScheduler;
        this.exit = exit;
    }

    boolean hasBegun() {
        return begun.get();
    }

    void because(String reason) {
        if (begun.compareAndSet(false, true)) {
            LoggerFactory.getLogger(LeaderShutdown.class).error("Stopping kube-scheduler and exiting, as {}", reason);
            try {
                stopScheduler.run();
            } finally {
                exit.run();
            }
        }
    }
}
