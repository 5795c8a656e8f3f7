package io.numaresources.exporter;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.runtime.client.ForwardingInformer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The informers that keep the {@link NodeObjects} current, and the client that writes the node's report. */
final class NodeInformers implements NodeApi {
    private final KubernetesClient client;
    private final String node;
    private final List<ForwardingInformer<?>> informers;

    NodeInformers(KubernetesClient client, String node, NodeObjects view) {
        this.client = client;
        this.node = node;
        informers = List.of(
                ForwardingInformer.start(
                        client.pods().inAnyNamespace().withField("spec.nodeName", node),
                        Pod::new,
                        view::putPod,
                        gone -> view.removePod(PodName.of(gone))),
                ForwardingInformer.start(
                        client.nodes().withName(node), Node::new, view::putNode, _ -> view.removeNode()),
                ForwardingInformer.start(
                        client.resources(NodeResourceTopology.class).withName(node),
                        NodeResourceTopology::new,
                        view::putReport,
                        _ -> view.removeReport()));
    }

    @Override
    public boolean hasSynced() {
        return informers.stream().allMatch(ForwardingInformer::hasSynced);
    }

    boolean isWatching() {
        return informers.stream().allMatch(ForwardingInformer::isWatching);
    }

    String podsVersion() {
        return informers.getFirst().resourceVersion();
    }

    @Override
    public void relist() {
        informers.forEach(ForwardingInformer::relist);
    }

    @Override
    public NodeResourceTopology save(NodeResourceTopology report) {
        return report.getMetadata().getResourceVersion() == null
                ? client.resource(report).create()
                : client.resource(report).update();
    }

    @Override
    public @Nullable NodeResourceTopology getReport() {
        return client.resources(NodeResourceTopology.class).withName(node).get();
    }
}
