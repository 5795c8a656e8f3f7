package io.numaresources.cli;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.function.Consumer;

/** A source of a cluster's objects. */
sealed interface ClusterSource permits LiveCluster, DumpFile {
    /** Hands over each object that bears on placement, and returns the moment that they describe. */
    Instant read(Consumer<HasMetadata> receiver, Consumer<String> warnings);

    String defaultNamespace();

    /** One bad object must not hide the others. */
    static void offer(String what, Runnable handOver, Consumer<String> warnings) {
        try {
            handOver.run();
        } catch (RuntimeException e) {
            warnings.accept("%s is left out: %s".formatted(what, ModelReader.cause(e)));
        }
    }
}
