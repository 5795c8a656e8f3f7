package io.numaresources.cli;

import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.whatif.ClusterFacts;
import io.numaresources.whatif.Simulation;
import io.numaresources.whatif.SimulationResult;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code kubectl numa simulate}. */
@Command(
        name = "simulate",
        description =
                "Play a trace of pods on a cluster or a dump, and compare the scoring strategies. It changes nothing.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class SimulateCommand implements Runnable {
    private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(2);

    @Option(
            names = "--trace",
            required = true,
            paramLabel = "FILE",
            description =
                    "CSV with the columns name, arrival and duration, in seconds, and one for each resource; - is standard input.")
    private String file;

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = "Only this one of ${COMPLETION-CANDIDATES}. With -o json it defaults to the cluster's.")
    private @Nullable Strategy strategy;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    private long done;
    private long nextReport = System.nanoTime() + BETWEEN_REPORTS.toNanos();

    @Override
    public void run() {
        options.checkApartFrom(file, "--trace");
        boolean json = output.isJson();
        TraceFile trace = TraceFile.read(file);
        ClusterFacts cluster = options.snapshot().facts();
        List<Strategy> strategies = strategy != null
                ? List.of(strategy)
                : json ? List.of(cluster.settings().strategy()) : List.of(Strategy.values());
        long total = (long) strategies.size() * trace.pods.size();
        List<SimulationResult> results = strategies.parallelStream()
                .map(each -> new Simulation(cluster, each, trace.pods, trace.resources, () -> progress(total)).play())
                .toList();
        if (json) {
            output.json(results.getFirst());
        } else {
            print(results, trace);
        }
    }

    private synchronized void progress(long total) {
        done++;
        if (System.nanoTime() - nextReport > 0) {
            nextReport = System.nanoTime() + BETWEEN_REPORTS.toNanos();
            output.err().printf("%d%% played%n", 100 * done / total);
        }
    }

    private void print(List<SimulationResult> results, TraceFile trace) {
        var screen = output.terminal();
        screen.table(
                List.of("STRATEGY", "WAITED", "MEAN WAIT", "BY SIZE", "LONGEST"),
                results.stream()
                        .map(result -> List.of(
                                result.strategy().name(),
                                percent((double) result.waited()
                                        / Math.max(1, trace.pods.size() - result.neverBound())),
                                seconds(result.meanWait()),
                                seconds(result.meanWaitBySize()),
                                seconds(result.longestWait())))
                        .toList());
        screen.end()
                .table(
                        Stream.concat(Stream.of("USED (STRANDED)"), trace.resources.stream())
                                .toList(),
                        results.stream()
                                .map(result -> Stream.concat(
                                                Stream.of(result.strategy().name()),
                                                trace.resources.stream()
                                                        .map(resource -> "%s (%s)"
                                                                .formatted(
                                                                        percent(result.used()
                                                                                .getOrDefault(resource, 0.0)),
                                                                        percent(result.stranded()
                                                                                .getOrDefault(resource, 0.0)))))
                                        .toList())
                                .toList());
        screen.end()
                .wrap(String.format(
                        Locale.ROOT,
                        "Pods: %,d. BY SIZE weighs each pod's wait by its largest share of the cluster.",
                        trace.pods.size()));
        SimulationResult first = results.getFirst();
        first.pods().stream()
                .filter(pod -> pod.node() == null)
                .findFirst()
                .ifPresent(pod -> screen.put(Terminal.Style.RED, "Never bound: ")
                        .wrap(
                                "%d, such as %s. They fit no node even once the others have ended, and the waits leave them out."
                                        .formatted(first.neverBound(), pod.name())));
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, seconds < 100 ? "%.1f s" : "%,.0f s", seconds);
    }
}
