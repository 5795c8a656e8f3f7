package io.numaresources.scheduling.cache;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** The means by which threads learn that the cache has changed: a version to wait on, and followers that collect names. */
public final class ChangeNotifier {
    private final List<ChangedNodes> followers = new CopyOnWriteArrayList<>();
    private long version;

    ChangedNodes follow() {
        var changes = new ChangedNodes();
        followers.add(changes);
        return changes;
    }

    synchronized void nodeChanged(String node) {
        followers.forEach(changes -> changes.add(node));
        signal();
    }

    /** Raises the version, and so ends the waits of {@link #retryOnChange}. */
    public synchronized void signal() {
        version++;
        notifyAll();
    }

    public synchronized long version() {
        return version;
    }

    /** Makes the attempt, with no lock held, and again after each change, until it returns true or the time is up. */
    public void retryOnChange(Duration limit, BooleanSupplier attempt) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long seen = version(); !attempt.getAsBoolean() && deadline - System.nanoTime() > 0; seen = version()) {
            synchronized (this) {
                while (version == seen && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
                }
            }
        }
    }
}
