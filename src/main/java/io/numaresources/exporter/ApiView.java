package io.numaresources.exporter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.admission.Quantities;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.ApiClient;
import io.numaresources.serving.ListWatch;
import io.numaresources.topology.PodName;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the API server says of one node: the Node, its pods and its stored report. */
final class ApiView implements AutoCloseable {
    static final String REPORTS = "/apis/topology.node.k8s.io/v1alpha2/noderesourcetopologies";

    /**
     * What the exporter needs of its Node.
     *
     * @param extendedResources those of which it has any capacity
     */
    record Self(String uid, String bootId, URI configz, String kubeletVersion, Set<String> extendedResources) {}

    /** Bulky parts of a pod that admission does not read. Left in, each would have its classes loaded. */
    private static final List<String> UNREAD_IN_SPEC =
            List.of("volumes", "affinity", "securityContext", "topologySpreadConstraints", "ephemeralContainers");

    private static final List<String> UNREAD_IN_CONTAINER = List.of(
            "env",
            "envFrom",
            "ports",
            "volumeMounts",
            "lifecycle",
            "securityContext",
            "startupProbe",
            "readinessProbe",
            "livenessProbe");

    private final Map<PodName, PodFacts> pods = new ConcurrentHashMap<>();
    private final Map<PodName, Instant> lastStartAfterInit = new ConcurrentHashMap<>();
    private final AtomicInteger reportDeletions = new AtomicInteger();
    private final Semaphore changes = new Semaphore(0);
    private final List<ListWatch<?>> watches;
    private final AtomicBoolean snapshotIsOld = new AtomicBoolean();
    private Map<PodName, PodFacts> snapshot = Map.of();
    private volatile @Nullable Self self;
    private volatile @Nullable NodeResourceTopology stored;

    ApiView(ApiClient client, String node) {
        String named = "metadata.name=" + node;
        watches = List.of(
                ListWatch.start(
                        client,
                        "/api/v1/pods",
                        "spec.nodeName=" + node,
                        ObjectNode.class,
                        seen -> put(client.json().convertValue(pruned(seen), Pod.class)),
                        this::remove),
                ListWatch.start(
                        client, "/api/v1/nodes", named, JsonNode.class, seen -> self = selfOf(seen), _ -> self = null),
                ListWatch.start(client, REPORTS, named, NodeResourceTopology.class, seen -> stored = seen, _ -> {
                    stored = null;
                    reportDeletions.incrementAndGet();
                }));
    }

    private static JsonNode pruned(ObjectNode pod) {
        pod.withObjectProperty("metadata").remove("managedFields");
        ObjectNode spec = pod.withObjectProperty("spec").remove(UNREAD_IN_SPEC);
        for (String list : List.of("initContainers", "containers")) {
            spec.path(list).forEach(container -> ((ObjectNode) container).remove(UNREAD_IN_CONTAINER));
        }
        return pod;
    }

    private void put(Pod pod) {
        PodFacts facts = PodFacts.of(pod);
        lastStartAfterInit.compute(
                facts.name(), (_, _) -> lastStartAfterInit(pod).orElse(null));
        if (!facts.equals(pods.put(facts.name(), facts))) {
            podsChanged();
        }
    }

    private void remove(PodName name) {
        pods.remove(name);
        lastStartAfterInit.remove(name);
        podsChanged();
    }

    private void podsChanged() {
        snapshotIsOld.set(true);
        changes.release();
    }

    private static Optional<Instant> lastStartAfterInit(Pod pod) {
        if (pod.getSpec().getInitContainers().stream().allMatch(init -> "Always".equals(init.getRestartPolicy()))) {
            return Optional.empty();
        }
        return pod.getStatus().getContainerStatuses().stream()
                .map(container -> container.getState().getRunning())
                .filter(running -> running != null && running.getStartedAt() != null)
                .map(running -> Instant.parse(running.getStartedAt()))
                .max(Comparator.naturalOrder());
    }

    private static Self selfOf(JsonNode node) {
        JsonNode status = node.path("status");
        String address = status.path("addresses")
                .valueStream()
                .filter(one -> one.path("type").asText().endsWith("IP"))
                .min(Comparator.comparing(one -> !one.path("type").asText().equals("InternalIP")))
                .map(one -> one.path("address").asText())
                .orElseThrow(() -> new IllegalArgumentException("it has no IP address yet"));
        return new Self(
                node.at("/metadata/uid").asText(),
                status.at("/nodeInfo/bootID").asText(),
                ApiClient.https(
                                address,
                                status.at("/daemonEndpoints/kubeletEndpoint/Port")
                                        .asInt())
                        .resolve("/configz"),
                status.at("/nodeInfo/kubeletVersion").asText(),
                status.path("capacity")
                        .propertyStream()
                        .filter(resource -> Quantities.isExtended(resource.getKey())
                                && !resource.getValue().asText().equals("0"))
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()));
    }

    boolean hasSynced() {
        return watches.stream().allMatch(ListWatch::hasSynced);
    }

    boolean isWatching() {
        return watches.stream().allMatch(ListWatch::isWatching);
    }

    String podsVersion() {
        return watches.getFirst().version();
    }

    void startOver() {
        watches.forEach(ListWatch::startOver);
    }

    Optional<Self> self() {
        return Optional.ofNullable(self);
    }

    Optional<NodeResourceTopology> stored() {
        return Optional.ofNullable(stored);
    }

    int reportDeletions() {
        return reportDeletions.get();
    }

    /** The running pods with init containers, none of whose containers has started since then by the node's clock. */
    Set<PodName> initializedBefore(Instant time) {
        return lastStartAfterInit.entrySet().stream()
                .filter(start -> start.getValue().isBefore(time))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** For one thread only. The same map is returned until a pod changes. */
    Map<PodName, PodFacts> pods() {
        if (snapshotIsOld.getAndSet(false)) {
            snapshot = Map.copyOf(pods);
        }
        return snapshot;
    }

    /** Returns true as soon as a pod has changed since the last call, or false after the limit. */
    boolean awaitPodChange(Duration limit) throws InterruptedException {
        boolean changed = changes.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS);
        changes.drainPermits();
        return changed;
    }

    @Override
    public void close() {
        watches.forEach(ListWatch::close);
    }
}
