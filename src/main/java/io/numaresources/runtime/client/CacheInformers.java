package io.numaresources.runtime.client;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.scheduling.cache.ExporterNodeSelector;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.scoring.PodPreferences;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The informers that keep a {@link SchedulerCache} current: on pods, nodes, reports and the exporters' DaemonSets. */
public final class CacheInformers implements AutoCloseable {
    /** Hears of changes on an informer's thread, once the cache has them. */
    public interface Listener {
        default void podChanged(PodName name, Pod pod) {}

        default void podRemoved(PodName name) {}

        default void podRejected(PodInfo pod) {}

        default void nodesChanged() {}

        /** Also for a change that the cache does not keep. */
        default void nodeSeen(Node node) {}
    }

    private final String namespace;
    private final SchedulerCache cache;
    private final PodPreferences preferences = new PodPreferences();
    private volatile List<ForwardingInformer<?>> informers = List.of();

    public CacheInformers(String namespace) {
        this.namespace = namespace;
        this.cache = new SchedulerCache(namespace);
    }

    public void start(KubernetesClient client, Listener listener) {
        var nodes = ForwardingInformer.start(
                client.nodes(),
                Node::new,
                node -> {
                    if (cache.putNode(NodeSummary.of(node))) {
                        listener.nodesChanged();
                    }
                    listener.nodeSeen(node);
                },
                gone -> {
                    cache.removeNode(gone.getName());
                    listener.nodesChanged();
                });
        informers = List.of(
                ForwardingInformer.start(
                        client.pods().inAnyNamespace(),
                        Pod::new,
                        pod -> put(pod, listener),
                        gone -> removePod(gone, listener)),
                nodes,
                ForwardingInformer.start(
                        client.resources(NodeResourceTopology.class),
                        NodeResourceTopology::new,
                        nrt -> cache.putTopology(nrt.getMetadata().getName(), NrtReader.read(nrt)),
                        gone -> cache.putTopology(gone.getName(), ParsedTopology.MISSING)),
                ForwardingInformer.start(
                        client.apps()
                                .daemonSets()
                                .inNamespace(namespace)
                                .withLabel(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE),
                        DaemonSet::new,
                        set -> cache.putGroup(set.getMetadata().getName(), ExporterNodeSelector.of(set)),
                        gone -> cache.putGroup(gone.getName(), Optional.empty())));
    }

    private void put(Pod given, Listener listener) {
        PodInfo seen = cache.facts(given);
        PodInfo before = cache.pod(seen.name()).orElse(null);
        preferences.put(seen.name(), given);
        PodInfo pod = cache.observe(
                seen,
                InstantSource.system().instant(),
                informers.isEmpty() || !informers.getFirst().isWatching());
        listener.podChanged(pod.name(), given);
        if (pod.rejection() != null && before != null && before.rejection() == null) {
            listener.podRejected(pod);
        }
    }

    private void removePod(ObjectMeta gone, Listener listener) {
        var name = PodName.of(gone);
        cache.removePod(name);
        preferences.remove(name);
        listener.podRemoved(name);
    }

    /** Whether every informer has listed what exists and is still watching. */
    public boolean isCurrent() {
        List<ForwardingInformer<?>> all = informers;
        return !all.isEmpty() && all.stream().allMatch(ForwardingInformer::isWatching);
    }

    public boolean hasListedPodsAndNodes() {
        return informers.stream().limit(2).allMatch(ForwardingInformer::hasSynced);
    }

    /** The latest resourceVersion that the watch of pods has shown, or the empty string. */
    public String podsVersion() {
        return informers.stream()
                .findFirst()
                .map(ForwardingInformer::resourceVersion)
                .orElse("");
    }

    public SchedulerCache cache() {
        return cache;
    }

    public PodPreferences preferences() {
        return preferences;
    }

    @Override
    public void close() {
        informers.forEach(ForwardingInformer::close);
    }
}
