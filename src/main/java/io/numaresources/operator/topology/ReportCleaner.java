package io.numaresources.operator.topology;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The remover of reports that our exporters have left behind. It is for one thread. */
public final class ReportCleaner {
    private static final Logger LOG = LoggerFactory.getLogger(ReportCleaner.class);

    /** So that a large pool's end does not hold up the verdicts on the other nodes. */
    private static final int MOST_AT_ONCE = 50;

    private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(30);

    private final KubernetesClient client;
    private final BooleanSupplier leading;
    private Instant nextTry = Instant.MIN;

    public ReportCleaner(KubernetesClient client, BooleanSupplier leading) {
        this.client = client;
        this.leading = leading;
    }

    void remove(List<String> names, Instant now) {
        if (names.isEmpty() || !leading.getAsBoolean() || now.isBefore(nextTry)) {
            return;
        }
        try {
            if (isPaused()) {
                nextTry = now.plus(AFTER_A_REFUSAL);
            } else {
                names.stream().limit(MOST_AT_ONCE).forEach(this::remove);
            }
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot delete a left-over report: {}", e.getMessage());
            nextTry = now.plus(AFTER_A_REFUSAL);
        }
    }

    private boolean isPaused() {
        var resource = client.resources(NUMAResourcesOperator.class)
                .withName(NUMAResourcesOperator.NAME)
                .get();
        return resource != null && Names.isPaused(resource);
    }

    /** Another exporter may have taken the report over a moment ago. */
    private void remove(String name) {
        var handle = client.resources(NodeResourceTopology.class).withName(name);
        NodeResourceTopology stored = handle.get();
        if (stored != null && NrtReader.read(stored) instanceof Report) {
            LOG.info("Deleting the report of {}, which is in no node group", name);
            handle.lockResourceVersion(stored.getMetadata().getResourceVersion())
                    .delete();
        }
    }
}
