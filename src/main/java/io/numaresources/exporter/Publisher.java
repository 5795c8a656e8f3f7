package io.numaresources.exporter;

import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.ForeignReport;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.Report;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the stored NodeResourceTopology equal to the wanted one, and writes nothing while it is. */
final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final Duration RETRY = Duration.ofMillis(500);

    /** Longer than the period of any known exporter. */
    private static final Duration RIVAL_REMEMBERED = Duration.ofSeconds(75);

    private static final int VERSIONS_REMEMBERED = 64;

    private final KubernetesClient client;
    private final ApiView api;
    private final String group;
    private final Counter writes;
    private final Counter failures;

    /** The watch runs behind our writes, and shows these versions late. */
    private final Deque<String> knownVersions = new ArrayDeque<>();

    private @Nullable NodeResourceTopology stored;
    private int deletionsSeen;

    /** OpenShift lets only those who may delete an object change its owner, and RTE leaves its reports without one. */
    private boolean mayChangeOwner = true;

    private boolean inStep;
    private Instant nextTry = Instant.MIN;
    private Instant rivalSeen = Instant.MIN;

    Publisher(KubernetesClient client, ApiView api, String group, MeterRegistry metrics) {
        this.client = client;
        this.api = api;
        this.group = group;
        writes = metrics.counter("numa.exporter.writes", "outcome", "written");
        failures = metrics.counter("numa.exporter.writes", "outcome", "failed");
    }

    /** Whether the stored report was the wanted one at the last look. */
    boolean isInStep() {
        return inStep;
    }

    Optional<ExporterProblem> problem(Instant now) {
        return now.minus(RIVAL_REMEMBERED).isBefore(rivalSeen)
                ? Optional.of(new ExporterProblem(
                        ExporterProblem.Kind.TwoExporters,
                        "another exporter also writes this node's NodeResourceTopology; remove RTE or NFD's"
                                + " topology updater from the node, or keep it in one node group"))
                : Optional.empty();
    }

    void publish(NodeResourceTopology wanted, String nodeUid, Instant now) {
        followWatch(now);
        wanted.getMetadata()
                .setOwnerReferences(List.of(new OwnerReferenceBuilder()
                        .withApiVersion("v1")
                        .withKind("Node")
                        .withName(wanted.getMetadata().getName())
                        .withUid(nodeUid)
                        .build()));
        if (stored != null && !mayChangeOwner) {
            wanted.getMetadata().setOwnerReferences(stored.getMetadata().getOwnerReferences());
        }
        inStep = stored != null && isSame(stored, wanted);
        if (inStep || now.isBefore(nextTry)) {
            return;
        }
        try {
            remember(stored == null ? client.resource(wanted).create() : update(stored, wanted));
            writes.increment();
            inStep = true;
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot publish: {}", e.getMessage());
            failures.increment();
            mayChangeOwner &= e.getCode() != HttpURLConnection.HTTP_FORBIDDEN;
            nextTry = now.plus(RETRY);
            refetch(wanted);
        }
    }

    private NodeResourceTopology update(NodeResourceTopology current, NodeResourceTopology wanted) {
        var metadata = wanted.getMetadata();
        var annotations = new HashMap<>(current.getMetadata().getAnnotations());
        annotations.keySet().removeIf(key -> key.endsWith("/fingerprint"));
        annotations.putAll(metadata.getAnnotations());
        metadata.setAnnotations(annotations);
        metadata.setLabels(current.getMetadata().getLabels());
        metadata.setFinalizers(current.getMetadata().getFinalizers());
        metadata.setResourceVersion(current.getMetadata().getResourceVersion());
        return client.resource(wanted).update();
    }

    private void followWatch(Instant now) {
        int deletions = api.reportDeletions();
        if (deletions != deletionsSeen) {
            deletionsSeen = deletions;
            stored = null;
        }
        NodeResourceTopology seen = api.stored().orElse(null);
        if (seen != null && !knownVersions.contains(seen.getMetadata().getResourceVersion())) {
            if (!knownVersions.isEmpty() && isRivals(seen)) {
                rivalSeen = now;
                // Two exporters must not spin.
                nextTry = now.plus(RETRY);
            }
            remember(seen);
        }
    }

    private boolean isRivals(NodeResourceTopology seen) {
        return switch (NrtReader.read(seen)) {
            case ForeignReport _ -> true;
            case Report report -> !report.group().equals(group);
            default -> false;
        };
    }

    private void refetch(NodeResourceTopology wanted) {
        try {
            stored = client.resource(wanted).get();
        } catch (KubernetesClientException e) {
            LOG.debug("Cannot read the stored report either", e);
        }
    }

    private void remember(NodeResourceTopology latest) {
        stored = latest;
        knownVersions.addFirst(latest.getMetadata().getResourceVersion());
        if (knownVersions.size() > VERSIONS_REMEMBERED) {
            knownVersions.removeLast();
        }
    }

    private static boolean isSame(NodeResourceTopology one, NodeResourceTopology other) {
        return Objects.equals(one.attributes, other.attributes)
                && Objects.equals(one.zones, other.zones)
                && one.getMetadata()
                        .getOwnerReferences()
                        .equals(other.getMetadata().getOwnerReferences());
    }
}
