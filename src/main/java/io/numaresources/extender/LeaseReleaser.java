package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loop that gives up the lease of a kube-scheduler that was killed, so that a standby need not wait for it to run out. */
record LeaseReleaser(SchedulerProcess scheduler, SchedulerLease lease) {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseReleaser.class);
    private static final Duration TICK = Duration.ofMillis(250);

    /** A bind waits this long for a report at most, and must land before another scheduler judges its node. */
    private static final Duration BINDS_UNDER_WAY = Duration.ofMillis(1_500);

    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);

    /** Returns only when interrupted. */
    void run() {
        try {
            while (true) {
                Thread.sleep(TICK);
                Optional<String> holder = lease.holder();
                List<ProcessHandle> found = holder.isPresent() ? scheduler.find() : List.of();
                while (!found.isEmpty()
                        && found.getFirst().isAlive()
                        && lease.holder().equals(holder)) {
                    Thread.sleep(TICK);
                }
                if (!found.isEmpty() && !found.getFirst().isAlive()) {
                    Thread.sleep(BINDS_UNDER_WAY);
                    // If it ended for want of an API server, the lease can be released only once that is back.
                    while (!release(holder.orElseThrow()) && lease.holder().equals(holder)) {
                        Thread.sleep(BETWEEN_TRIES);
                    }
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean release(String holder) {
        try {
            lease.release(holder);
            return true;
        } catch (KubernetesClientException e) {
            LOG.debug("Cannot release the lease of the kube-scheduler that has ended: {}", e.getMessage());
            return false;
        }
    }
}
