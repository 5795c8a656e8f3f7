package io.numaresources.cli;

import io.numaresources.cli.Terminal.Style;
import io.numaresources.explain.Explanation;
import io.numaresources.explain.NodeVerdict;
import io.numaresources.whatif.Capacity;
import io.numaresources.whatif.MoveSearch;
import java.util.List;
import java.util.stream.Collectors;

/** The text output of {@code explain}. */
record ExplanationText(Terminal screen, boolean allNodes) {
    private static final int MOST_NODES = 20;

    void print(List<Explanation> explanations) {
        for (int i = 0; i < explanations.size(); i++) {
            if (i > 0) {
                screen.end();
            }
            print(explanations.get(i));
        }
    }

    private void print(Explanation pod) {
        screen.put(Style.BOLD, pod.subject()).put(" ").wrap("asks for " + pod.requests() + ".");
        String held = pod.held();
        if (held != null) {
            screen.put(Style.RED, "Held: ").wrap(held);
        }
        Capacity together = pod.together();
        if (together != null) {
            screen.put(together.allFit() ? Style.GREEN : Style.RED, "Together: ")
                    .wrap(
                            "%d of its %d pods fit at once, beside any other workloads of the file%s. Each line below is for one pod alone."
                                    .formatted(
                                            together.fit(),
                                            together.replicas(),
                                            together.limit() == null ? "" : "; " + together.limit()));
        }
        pod.notes().forEach(screen::wrap);
        screen.end();
        List<NodeVerdict> shown =
                allNodes ? pod.nodes() : pod.nodes().stream().limit(MOST_NODES).toList();
        int verdictAt =
                4 + shown.stream().mapToInt(node -> node.node().length()).max().orElse(0);
        shown.forEach(node -> verdict(node, verdictAt));
        if (shown.size() < pod.nodes().size()) {
            screen.at(2)
                    .wrap("and %d more, which --all-nodes lists"
                            .formatted(pod.nodes().size() - shown.size()));
        }
        screen.end()
                .put(
                        pod.fitting() > 0 && held == null ? Style.GREEN : Style.RED,
                        "%s %d of %d %s."
                                .formatted(
                                        pod.hasNode()
                                                ? "Another pod like it would fit"
                                                : held != null ? "Were it not held, it would fit" : "It fits",
                                        pod.fitting(),
                                        pod.nodes().size(),
                                        pod.nodes().size() == 1 ? "node" : "nodes"));
        screen.end();
        MoveSearch.Advice advice = pod.makeRoom();
        if (advice != null) {
            new MakeRoomText(advice).print(screen.end());
        }
    }

    private void verdict(NodeVerdict node, int verdictAt) {
        int textAt = verdictAt + 6;
        screen.at(2).put(node.node()).at(verdictAt);
        screen.put(node.fits() ? Style.GREEN : Style.RED, node.fits() ? "fits" : "no")
                .at(textAt)
                .wrap(node.message());
        node.warnings()
                .forEach(warning -> screen.at(textAt).put(Style.YELLOW, "But: ").wrap(warning));
        if (!node.changes().isEmpty()) {
            screen.at(textAt)
                    .put(Style.CYAN, "Fits with: ")
                    .wrap(node.changes().stream()
                            .map(change -> "%s %s instead of %s in container %s"
                                    .formatted(change.resource(), change.to(), change.from(), change.container()))
                            .collect(Collectors.joining(", and ")));
        }
        String fix = node.fix();
        if (fix != null) {
            screen.at(textAt).put(Style.CYAN, "Fix: ").wrap(fix);
        }
    }
}
