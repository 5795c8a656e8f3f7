package io.numaresources.serving;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.ExporterGroup;
import io.numaresources.placement.NodeFacts;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.Preferences;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The informers that keep a {@link ClusterLedger} current: on pods, nodes, reports and the exporters' DaemonSets. */
public final class LiveLedger implements AutoCloseable {
    /** Hears of changes on an informer's thread, once the cache has them. */
    public interface Listener {
        default void podRejected(PodFacts pod) {}

        default void nodesChanged() {}
    }

    private final String namespace;
    private final ClusterLedger cache;
    private final Preferences preferences = new Preferences();
    private volatile List<Feed<?>> informers = List.of();
    private volatile @Nullable Feed<Node> nodes;

    public LiveLedger(String namespace) {
        this.namespace = namespace;
        this.cache = new ClusterLedger(namespace);
    }

    public void start(KubernetesClient client, Listener listener) {
        nodes = Feed.start(
                client.nodes(),
                Node::new,
                node -> {
                    if (cache.putNode(NodeFacts.of(node))) {
                        listener.nodesChanged();
                    }
                },
                gone -> {
                    cache.removeNode(gone.getName());
                    listener.nodesChanged();
                });
        informers = List.of(
                Feed.start(client.pods().inAnyNamespace(), Pod::new, pod -> put(pod, listener), this::removePod),
                nodes,
                Feed.start(
                        client.resources(NodeResourceTopology.class),
                        NodeResourceTopology::new,
                        nrt -> cache.putReading(nrt.getMetadata().getName(), NrtReader.read(nrt)),
                        gone -> cache.putReading(gone.getName(), Reading.MISSING)),
                Feed.start(
                        client.apps()
                                .daemonSets()
                                .inNamespace(namespace)
                                .withLabel(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE),
                        DaemonSet::new,
                        set -> cache.putGroup(set.getMetadata().getName(), ExporterGroup.of(set)),
                        gone -> cache.putGroup(gone.getName(), Optional.empty())));
    }

    private void put(Pod given, Listener listener) {
        PodFacts seen = cache.facts(given);
        PodFacts before = cache.pod(seen.name()).orElse(null);
        preferences.put(seen.name(), given);
        PodFacts pod = cache.observe(seen, InstantSource.system().instant(), !isCurrent());
        if (pod.refusal() != null && before != null && before.refusal() == null) {
            listener.podRejected(pod);
        }
    }

    private void removePod(ObjectMeta gone) {
        var name = new PodName(gone.getNamespace(), gone.getName());
        cache.removePod(name);
        preferences.remove(name);
    }

    /** Whether every informer has listed what exists and is still watching. */
    public boolean isCurrent() {
        List<Feed<?>> all = informers;
        return !all.isEmpty() && all.stream().allMatch(Feed::isWatching);
    }

    public boolean hasListedNodes() {
        Feed<Node> informer = nodes;
        return informer != null && informer.hasSynced();
    }

    /** The latest resourceVersion that the watch of pods has shown, or the empty string. */
    public String podsVersion() {
        return informers.stream().findFirst().map(Feed::resourceVersion).orElse("");
    }

    public ClusterLedger cache() {
        return cache;
    }

    public Preferences preferences() {
        return preferences;
    }

    @Override
    public void close() {
        informers.forEach(Feed::close);
    }
}
