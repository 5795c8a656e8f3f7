package io.numaresources.exporter;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The exporter's API calls, in memory, with the failures that a test asks for. {@code ExporterIT} has the real server. */
final class FakeNodeApi implements NodeApi {
    final NodeObjects view = new NodeObjects();
    volatile Predicate<NodeResourceTopology> forbidden = _ -> false;
    volatile boolean down;
    volatile Runnable onRelist = () -> {};

    private final KubernetesSerialization json = new KubernetesSerialization();
    private volatile NodeResourceTopology stored;
    private int version;

    @Override
    public boolean hasSynced() {
        return true;
    }

    @Override
    public void relist() {
        onRelist.run();
    }

    @Override
    public synchronized NodeResourceTopology save(NodeResourceTopology report) {
        NodeResourceTopology present = getReport();
        if (forbidden.test(report)) {
            throw new KubernetesClientException("forbidden", 403, null);
        }
        if (!Objects.equals(
                report.getMetadata().getResourceVersion(),
                present == null ? null : present.getMetadata().getResourceVersion())) {
            throw new KubernetesClientException("conflict", 409, null);
        }
        put(report);
        return getReport();
    }

    @Override
    public NodeResourceTopology getReport() {
        if (down) {
            throw new KubernetesClientException("connection refused");
        }
        return stored == null ? null : json.clone(stored);
    }

    /** As another client would write it. */
    synchronized void put(NodeResourceTopology report) {
        NodeResourceTopology next = json.clone(report);
        next.getMetadata().setResourceVersion(Integer.toString(++version));
        stored = next;
        view.putReport(json.clone(next));
    }

    void delete() {
        stored = null;
        view.removeReport();
    }

    Optional<Report> report() {
        return Optional.ofNullable(stored).map(nrt -> (Report) NrtReader.read(nrt));
    }
}
