package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.Platform;
import java.time.Clock;

/** What every reconciler works with. */
public final class Cluster {
    private final KubernetesClient client;
    private final String namespace;
    private final String image;
    private final Clock clock;
    private final MeterRegistry metrics;
    private final Discovery discovery;
    private final Applier applier;

    public Cluster(KubernetesClient client, String namespace, String image, Clock clock, MeterRegistry metrics) {
        this.client = client;
        this.namespace = namespace;
        this.image = image;
        this.clock = clock;
        this.metrics = metrics;
        discovery = new Discovery(client);
        applier = new Applier(client, namespace);
    }

    public KubernetesClient client() {
        return client;
    }

    /** Where the operator runs, and puts what it makes. */
    public String namespace() {
        return namespace;
    }

    /** The operator's own image, which the exporter and the extender share. */
    public String image() {
        return image;
    }

    public Clock clock() {
        return clock;
    }

    public MeterRegistry metrics() {
        return metrics;
    }

    /** Asks the server each time, so that an upgrade or a new API is seen at the next pass. */
    public Platform platform() {
        return discovery.platform();
    }

    public Applier applier() {
        return applier;
    }

    public Events events() {
        return new Events(client, clock);
    }

    /** Reconcilers that share a status each use their own field manager. */
    public StatusWriter status(String fieldManager) {
        return new StatusWriter(client, clock, fieldManager);
    }
}
