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
                    release(holder.orElseThrow());
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Kills kube-scheduler, which may have taken the lease a moment ago, and gives that up. */
    void killAndRelease() {
        scheduler.kill();
        try {
            // The kubelet has yet to start another, so a holder in this pod is dead.
            Optional<String> holder = lease.storedHolder();
            if (holder.isPresent()) {
                release(holder.get());
            }
        } catch (KubernetesClientException e) {
            LOG.info("Cannot read the lease, so it may have to run out: {}", e.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** If kube-scheduler ended for want of an API server, this lasts until that is back. */
    private void release(String holder) throws InterruptedException {
        Thread.sleep(BINDS_UNDER_WAY);
        while (!tryToRelease(holder)) {
            Thread.sleep(BETWEEN_TRIES);
        }
    }

    private boolean tryToRelease(String holder) {
        try {
            lease.release(holder);
            return true;
        } catch (KubernetesClientException e) {
            LOG.debug("Cannot release the lease of the kube-scheduler that has ended: {}", e.getMessage());
            return false;
        }
    }
}
