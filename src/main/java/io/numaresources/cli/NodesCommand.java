package io.numaresources.cli;

import io.numaresources.explain.ClusterSnapshot;
import io.numaresources.explain.NodeView;
import io.numaresources.health.nodes.NodeHealth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code kubectl numa nodes}. */
@Command(
        name = "nodes",
        description = "Draw each node's NUMA zones, with its health and the largest pod that still fits.")
final class NodesCommand implements Runnable {
    @Parameters(paramLabel = "NAME", description = "Only these nodes, and which pod holds what on them.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        ClusterSnapshot cluster = options.snapshot();
        List<NodeHealth> all = cluster.health().nodes();
        for (String name : names) {
            if (all.stream().noneMatch(node -> node.name().equals(name))) {
                throw new BadInputException("there is no node " + name);
            }
        }
        List<NodeView> views = all.stream()
                .filter(node -> names.isEmpty() || names.contains(node.name()))
                .map(node -> NodeView.of(node, cluster, !names.isEmpty()))
                .toList();
        if (output.isJson()) {
            output.json(Map.of("nodes", views));
        } else {
            new NodesText(output.terminal()).print(views, names.isEmpty());
        }
    }
}
