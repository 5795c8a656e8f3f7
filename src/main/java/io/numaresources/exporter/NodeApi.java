package io.numaresources.exporter;

import io.numaresources.api.NodeResourceTopology;
import org.jspecify.annotations.Nullable;

/** The exporter's calls to the API server. Those that fail throw {@link KubernetesClientException}. */
interface NodeApi {
    /** Whether the informers have listed the node's objects. */
    boolean hasSynced();

    /** Has them list again. */
    void relist();

    /** Creates the report, or updates it if it has a resourceVersion. */
    NodeResourceTopology save(NodeResourceTopology report);

    @Nullable
    NodeResourceTopology getReport();
}
