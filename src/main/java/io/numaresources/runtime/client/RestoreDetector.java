package io.numaresources.runtime.client;

import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The detector of an etcd restore, which shows as a resourceVersion below one seen before. The API server accepts a
 * watch from a version that it has not reached, and then sends nothing, so no watch can tell.
 */
public final class RestoreDetector {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreDetector.class);

    /** Shorter than a client's pause before it opens a broken watch again, so that the operator sees every break. */
    private static final Duration TICK = Duration.ofMillis(500);

    private static final int MOST_TICKS_AFTER_FAILURE = 15;

    /** A list of one name reads one key, and still carries the store's present version. */
    private static final String PROBED_NAMESPACE = "default";

    private static final String PROBED_NAME = "numaresources-restore-probe";

    /** Versions are decimal numbers of any length. */
    private static final Comparator<String> OLDEST_FIRST =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    /** Reads the present resourceVersion, past any cache that is behind. */
    private final Supplier<String> server;

    private final BooleanSupplier watching;
    private final Supplier<String> watched;
    private final int ticksBetweenChecks;
    private String highest = "";
    private int ticksLeft;
    private volatile boolean everOpen;
    private volatile boolean broken;
    private volatile boolean suspect;

    RestoreDetector(
            Supplier<String> server, BooleanSupplier watching, Supplier<String> watched, int ticksBetweenChecks) {
        this.server = server;
        this.watching = watching;
        this.watched = watched;
        this.ticksBetweenChecks = ticksBetweenChecks;
    }

    /**
     * For a role that watches pods. It asks as soon as its watches are back after a break, and at that interval.
     *
     * @param watching whether the role's watches are open
     * @param watched the latest version that a watch of pods has shown, or the empty string
     */
    public static RestoreDetector every(
            Duration interval, KubernetesClient client, BooleanSupplier watching, Supplier<String> watched) {
        return new RestoreDetector(
                () -> client.pods()
                        .inNamespace(PROBED_NAMESPACE)
                        .withField("metadata.name", PROBED_NAME)
                        .list()
                        .getMetadata()
                        .getResourceVersion(),
                watching,
                watched,
                (int) interval.dividedBy(TICK));
    }

    /** For a role that must make no request while idle. It asks only when its watch is back after a break. */
    public static RestoreDetector afterBreaks(Supplier<String> server, ForwardingInformer<?> watch) {
        return new RestoreDetector(server, watch::isWatching, watch::resourceVersion, Integer.MAX_VALUE);
    }

    /** Calls {@code onRestore} at most once, on a thread of its own. It should end the process. */
    public void start(Runnable onRestore) {
        Thread.ofPlatform().name("restore-detector").daemon().start(() -> {
            try {
                while (!tick()) {
                    Thread.sleep(TICK);
                }
                onRestore.run();
            } catch (InterruptedException _) {
                LOG.debug("Stopped");
            }
        });
    }

    /** Whether the watches are open, and the server has been found whole since they last broke. */
    public boolean vouchesForWatches() {
        return areWatchesOpen() && !suspect;
    }

    /** Returns true if the server has gone back. */
    boolean tick() {
        // The watch is read first, as it may pass the server's answer while that is on its way.
        highest = BinaryOperator.maxBy(OLDEST_FIRST).apply(highest, watched.get());
        if (areWatchesOpen() && broken) {
            broken = false;
        } else if (--ticksLeft > 0) {
            return false;
        }
        try {
            String present = server.get();
            if (OLDEST_FIRST.compare(present, highest) < 0) {
                suspect = true;
                LOG.error(
                        "The API server went back from resourceVersion {} to {}, as after an etcd restore; restarting",
                        highest,
                        present);
                return true;
            }
            highest = present;
            suspect = broken;
            ticksLeft = ticksBetweenChecks;
        } catch (RuntimeException e) {
            LOG.debug("Cannot read the server's resourceVersion", e);
            suspect = true;
            ticksLeft = Math.min(ticksBetweenChecks, MOST_TICKS_AFTER_FAILURE);
        }
        return false;
    }

    private boolean areWatchesOpen() {
        boolean open = watching.getAsBoolean();
        if (open) {
            everOpen = true;
        } else if (everOpen) {
            broken = true;
            suspect = true;
        }
        return open;
    }
}
