package io.numaresources.exporter;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.Feed;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the API server says of one node: the Node, its pods and its stored report. */
final class ApiView {
    /** What the exporter needs of its Node. */
    record Self(String uid, String bootId, URI configz) {}

    private final Map<PodName, PodFacts> pods = new ConcurrentHashMap<>();
    private final Map<PodName, Instant> lastStartAfterInit = new ConcurrentHashMap<>();
    private final AtomicInteger reportDeletions = new AtomicInteger();
    private final Semaphore changes = new Semaphore(0);
    private final List<SharedIndexInformer<?>> informers;
    private volatile @Nullable Self self;
    private volatile @Nullable NodeResourceTopology stored;

    ApiView(KubernetesClient client, String node) {
        informers = List.of(
                Feed.start(
                        client.pods().inAnyNamespace().withField("spec.nodeName", node),
                        Pod::new,
                        pod -> {
                            PodFacts facts = PodFacts.of(pod);
                            lastStartAfterInit.compute(
                                    facts.name(),
                                    (_, _) -> lastStartAfterInit(pod).orElse(null));
                            if (!facts.equals(pods.put(facts.name(), facts))) {
                                changes.release();
                            }
                        },
                        gone -> {
                            var name = new PodName(gone.getNamespace(), gone.getName());
                            pods.remove(name);
                            lastStartAfterInit.remove(name);
                            changes.release();
                        }),
                Feed.start(client.nodes().withName(node), Node::new, seen -> self = selfOf(seen), _ -> self = null),
                Feed.start(
                        client.resources(NodeResourceTopology.class).withName(node),
                        NodeResourceTopology::new,
                        seen -> stored = seen,
                        _ -> {
                            stored = null;
                            reportDeletions.incrementAndGet();
                        }));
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

    private static Self selfOf(Node node) {
        var status = node.getStatus();
        String address = status.getAddresses().stream()
                .filter(one -> one.getType().endsWith("IP"))
                .min(Comparator.comparing(one -> !one.getType().equals("InternalIP")))
                .map(NodeAddress::getAddress)
                .orElseThrow(() -> new IllegalArgumentException("it has no IP address yet"));
        return new Self(
                node.getMetadata().getUid(),
                status.getNodeInfo().getBootID(),
                URI.create("https://%s:%d/configz"
                        .formatted(
                                address.contains(":") ? "[" + address + "]" : address,
                                status.getDaemonEndpoints().getKubeletEndpoint().getPort())));
    }

    boolean hasSynced() {
        return informers.stream().allMatch(SharedIndexInformer::hasSynced);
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

    Map<PodName, PodFacts> pods() {
        return Map.copyOf(pods);
    }

    /** Returns true as soon as a pod has changed since the last call, or false after the limit. */
    boolean awaitPodChange(Duration limit) throws InterruptedException {
        boolean changed = changes.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS);
        changes.drainPermits();
        return changed;
    }
}
