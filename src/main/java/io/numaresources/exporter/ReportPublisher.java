package io.numaresources.exporter;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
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

/** The writer of the node's NodeResourceTopology. It writes nothing while the stored one equals the wanted one. */
final class ReportPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(ReportPublisher.class);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration RETRY_WHEN_THROTTLED = Duration.ofSeconds(2);

    /** Longer than the period of any known exporter. */
    private static final Duration RIVAL_REMEMBERED = Duration.ofSeconds(75);

    private static final int VERSIONS_REMEMBERED = 64;

    private final NodeApi api;
    private final NodeObjects view;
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

    ReportPublisher(NodeApi api, NodeObjects view, String group, MeterRegistry metrics) {
        this.api = api;
        this.view = view;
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

    /** Leaves {@code wanted} as it is, so that it can be published again. */
    void publish(NodeResourceTopology wanted, String nodeUid, Instant now) {
        String name = wanted.getMetadata().getName();
        List<OwnerReference> owners = stored == null || mayChangeOwner
                ? List.of(new OwnerReference("v1", null, null, "Node", name, nodeUid))
                : stored.getMetadata().getOwnerReferences();
        inStep = stored != null
                && Objects.equals(stored.attributes, wanted.attributes)
                && Objects.equals(stored.zones, wanted.zones)
                && stored.getMetadata().getOwnerReferences().equals(owners);
        if (stored != null && inStep) {
            // The next comparisons are then of a list with itself.
            stored.attributes = wanted.attributes;
            stored.zones = wanted.zones;
        }
        if (inStep || now.isBefore(nextTry)) {
            return;
        }
        try {
            remember(api.save(replacement(wanted, owners)));
            writes.increment();
            inStep = true;
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot publish: {}", e.getMessage());
            failures.increment();
            mayChangeOwner &= e.getCode() != HttpURLConnection.HTTP_FORBIDDEN;
            boolean throttled = e.getCode() == TOO_MANY_REQUESTS;
            nextTry = now.plus(throttled ? RETRY_WHEN_THROTTLED : RETRY);
            if (!throttled) {
                refetch();
            }
        }
    }

    /** Keeps what others have put on the stored report. */
    private NodeResourceTopology replacement(NodeResourceTopology wanted, List<OwnerReference> owners) {
        var next = new NodeResourceTopology();
        next.attributes = wanted.attributes;
        next.zones = wanted.zones;
        var metadata = next.getMetadata();
        metadata.setName(wanted.getMetadata().getName());
        metadata.setOwnerReferences(owners);
        var annotations = new HashMap<String, String>();
        if (stored != null) {
            annotations.putAll(stored.getMetadata().getAnnotations());
            annotations.keySet().removeIf(key -> key.endsWith("/fingerprint"));
            metadata.setLabels(stored.getMetadata().getLabels());
            metadata.setFinalizers(stored.getMetadata().getFinalizers());
            metadata.setResourceVersion(stored.getMetadata().getResourceVersion());
        }
        annotations.putAll(wanted.getMetadata().getAnnotations());
        metadata.setAnnotations(annotations);
        return next;
    }

    /**
     * Call before asking the kubelet. A write then fails if the exporter's predecessor or successor has stored a later
     * listing meanwhile.
     */
    void followWatch(Instant now) {
        int deletions = view.reportDeletions();
        if (deletions != deletionsSeen) {
            deletionsSeen = deletions;
            stored = null;
        }
        NodeResourceTopology seen = view.stored().orElse(null);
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

    private void refetch() {
        try {
            stored = api.getReport();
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
}
