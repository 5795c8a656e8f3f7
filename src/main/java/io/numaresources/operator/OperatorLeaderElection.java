package io.numaresources.operator;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.net.HttpURLConnection;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader election that lets one operator act at a time. */
final class OperatorLeaderElection {
    /** The lease of OpenShift's numaresources-operator: sharing it keeps the two from acting at once during a move. */
    static final String LEASE = "0e2a6bd3.openshift-kni.io";

    private static final int TRIES_TO_FREE = 3;
    private static final Logger LOG = LoggerFactory.getLogger(OperatorLeaderElection.class);

    private final KubernetesClient client;
    private final String namespace;
    private final String identity;
    private volatile boolean leading;
    private volatile boolean leaving;

    OperatorLeaderElection(KubernetesClient client, String namespace, String identity) {
        this.client = client;
        this.namespace = namespace;
        this.identity = identity;
    }

    LeaderElectionConfiguration configuration() {
        return LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(LEASE)
                .withLeaseNamespace(namespace)
                .withIdentity(identity)
                .withLeaseDuration(Duration.ofSeconds(20))
                .withRenewDeadline(Duration.ofSeconds(15))
                .withRetryPeriod(Duration.ofSeconds(2))
                .withLeaderCallbacks(new LeaderCallbacks(() -> leading = true, this::deposed, _ -> {}))
                .build();
    }

    boolean isLeading() {
        return leading && !leaving;
    }

    /** Stops the reconcilers and then frees the lease, so that a successor need not wait for it to expire. */
    void leave(Runnable stopReconciling) {
        leaving = true;
        stopReconciling.run();
        for (int tries = 1; ; tries++) {
            try {
                free();
                return;
            } catch (KubernetesClientException e) {
                // A renewal may still have been in flight.
                if (e.getCode() != HttpURLConnection.HTTP_CONFLICT || tries == TRIES_TO_FREE) {
                    LOG.warn("Cannot free the lease, so it will expire: {}", e.getMessage());
                    return;
                }
            }
        }
    }

    private void free() {
        Lease lease = client.leases().inNamespace(namespace).withName(LEASE).get();
        if (lease != null && identity.equals(lease.getSpec().getHolderIdentity())) {
            lease.getSpec().setHolderIdentity("");
            lease.getSpec().setLeaseDurationSeconds(1);
            client.resource(lease).update();
        }
    }

    /** The SDK would go on reconciling, and System.exit would deadlock with the shutdown hook. */
    private void deposed() {
        if (!leaving) {
            LOG.error("Lost the lease {}; exiting", LEASE);
            Runtime.getRuntime().halt(1);
        }
    }
}
