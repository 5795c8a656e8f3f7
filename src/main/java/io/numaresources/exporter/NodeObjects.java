package io.numaresources.exporter;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodInfo;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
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

/** What the API server says of one node: the Node, its pods and its stored report. Informers keep it current. */
final class NodeObjects {
    /**
     * What the exporter needs of its Node.
     *
     * @param kubelet the address of the kubelet's own HTTPS port
     * @param extendedResources those of which it has any capacity
     */
    record Self(String uid, String bootId, URI kubelet, String kubeletVersion, Set<String> extendedResources) {}

    private final Map<PodName, PodInfo> pods = new ConcurrentHashMap<>();
    private final Map<PodName, Instant> lastStartAfterInit = new ConcurrentHashMap<>();
    private final AtomicInteger reportDeletions = new AtomicInteger();
    private final Semaphore changes = new Semaphore(0);
    private final AtomicBoolean snapshotIsOld = new AtomicBoolean();
    private Map<PodName, PodInfo> snapshot = Map.of();
    private volatile @Nullable Self self;
    private volatile @Nullable NodeResourceTopology stored;

    void putPod(Pod pod) {
        PodInfo facts = PodInfo.of(pod);
        lastStartAfterInit.compute(
                facts.name(), (_, _) -> lastStartAfterInit(pod).orElse(null));
        if (!facts.equals(pods.put(facts.name(), facts))) {
            podsChanged();
        }
    }

    void removePod(PodName name) {
        pods.remove(name);
        lastStartAfterInit.remove(name);
        podsChanged();
    }

    void putNode(Node node) {
        NodeSummary facts = NodeSummary.of(node);
        String address = node.getStatus().getAddresses().stream()
                .filter(one -> one.getType().endsWith("IP"))
                .min(Comparator.comparing(one -> !one.getType().equals("InternalIP")))
                .map(NodeAddress::getAddress)
                .orElseThrow(() -> new IllegalArgumentException("it has no IP address yet"));
        self = new Self(
                facts.uid(),
                facts.bootId(),
                URI.create("https://%s:%d"
                        .formatted(address.contains(":") ? "[" + address + "]" : address, facts.kubeletPort())),
                facts.kubeletVersion(),
                facts.capacity().entrySet().stream()
                        .filter(resource -> Quantities.isExtended(resource.getKey()) && resource.getValue() > 0)
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()));
    }

    void removeNode() {
        self = null;
    }

    void putReport(NodeResourceTopology report) {
        stored = report;
    }

    void removeReport() {
        stored = null;
        reportDeletions.incrementAndGet();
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
    Map<PodName, PodInfo> pods() {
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
}
