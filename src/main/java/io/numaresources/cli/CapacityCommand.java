package io.numaresources.cli;

import io.numaresources.cli.Terminal.Style;
import io.numaresources.whatif.Capacity;
import io.numaresources.whatif.Workload;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code kubectl numa capacity}. */
@Command(
        name = "capacity",
        description = "Say how many pods of each workload fit together, where, and what runs out first.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:all the replicas fit", "1:some do not", "2:bad input"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class CapacityCommand implements Callable<Integer> {
    private static final int MOST_NODES = 20;

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "Pods, Deployments, Jobs or other workloads to add; - is standard input.")
    private String file;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        boolean json = output.isJson();
        List<Workload> workloads = options.workloads(file);
        List<Capacity> answers = Capacity.of(options.snapshot().facts(), workloads, true);
        boolean allFit = answers.stream().allMatch(Capacity::allFit);
        if (json) {
            output.json(new TreeMap<>(Map.of("allFit", allFit, "workloads", answers)));
        } else {
            var screen = output.terminal();
            answers.forEach(answer -> print(answer, answers.size() > 1, screen));
            screen.put(
                            allFit ? Style.GREEN : Style.RED,
                            allFit ? "Yes: all the replicas fit." : "No: not all the replicas fit.")
                    .end();
        }
        return allFit ? 0 : 1;
    }

    private static void print(Capacity answer, boolean withOthers, Terminal screen) {
        screen.put(Style.BOLD, answer.subject())
                .put(": ")
                .put(
                        answer.allFit() ? Style.GREEN : Style.RED,
                        "%d of %d fit".formatted(answer.fit(), answer.replicas()))
                .put(
                        answer.more() == null
                                ? "."
                                : ", with room for %s%d more%s."
                                        .formatted(
                                                answer.atLeast() ? "at least " : "",
                                                answer.more(),
                                                withOthers ? " of this one alone" : ""))
                .end();
        if (!answer.nodes().isEmpty()) {
            screen.at(2)
                    .put("Where: ")
                    .wrap(answer.nodes().entrySet().stream()
                                    .limit(MOST_NODES)
                                    .map(node -> node.getValue() + " on " + node.getKey())
                                    .collect(Collectors.joining(", "))
                            + (answer.nodes().size() > MOST_NODES
                                    ? ", and %d more nodes, which -o json lists"
                                            .formatted(answer.nodes().size() - MOST_NODES)
                                    : ""));
        }
        String limit = answer.limit();
        if (limit != null) {
            screen.at(2).put(Style.CYAN, "Limit: ").wrap(limit);
        }
        screen.end();
    }
}
