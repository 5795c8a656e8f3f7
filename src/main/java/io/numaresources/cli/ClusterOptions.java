package io.numaresources.cli;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.explain.ClusterSnapshot;
import io.numaresources.explain.ClusterSnapshotBuilder;
import io.numaresources.whatif.Workload;
import java.io.File;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin: which cluster to look at. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class ClusterOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description =
                    "Read a dump, not a cluster; - is standard input. May be repeated. Make one with: " + DumpFile.HOW)
    private List<String> dumps = new ArrayList<>();

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "As for kubectl.")
    private @Nullable File kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "As for kubectl.")
    private @Nullable String context;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace of a pod or workload that names none. Nodes count the pods of all.")
    private @Nullable String namespace;

    private @Nullable ClusterSource source;

    String namespace() {
        return namespace != null ? namespace : source().defaultNamespace();
    }

    void checkApartFrom(String file, String option) {
        if (file.equals("-") && dumps.contains("-")) {
            throw new BadInputException(option + " and --from cannot both read standard input");
        }
    }

    ClusterSnapshot snapshot() {
        return snapshot(_ -> {});
    }

    /** Shows each object to the onlooker as well, as the snapshot keeps little of it. */
    ClusterSnapshot snapshot(Consumer<HasMetadata> onlooker) {
        var builder = new ClusterSnapshotBuilder();
        Instant now = read(object -> {
            builder.add(object);
            onlooker.accept(object);
        });
        ClusterSnapshot snapshot = builder.build(now);
        snapshot.assumptions().forEach(assumption -> err().println("note: " + assumption));
        return snapshot;
    }

    Instant read(Consumer<HasMetadata> receiver) {
        return source().read(receiver, warning -> err().println("warning: " + Terminal.printable(warning)));
    }

    /** The workloads of a file, which is read before any cluster is. */
    List<Workload> workloads(String file) {
        checkApartFrom(file, "-f");
        return PodTemplates.read(file, this::namespace, note -> err().println("note: " + Terminal.printable(note)));
    }

    private PrintWriter err() {
        return command.commandLine().getErr();
    }

    private ClusterSource source() {
        if (!dumps.isEmpty() && (kubeconfig != null || context != null)) {
            throw new BadInputException("--from reads no cluster, so it cannot go with --kubeconfig or --context");
        }
        if (source == null) {
            source = dumps.isEmpty() ? LiveCluster.of(kubeconfig, context) : new DumpFile(dumps);
        }
        return source;
    }
}
