package io.numaresources.cli;

import io.numaresources.cli.Terminal.Style;
import io.numaresources.explain.Amounts;
import io.numaresources.explain.LargestPod;
import io.numaresources.explain.NodeView;
import io.numaresources.explain.PodAllocation;
import io.numaresources.health.nodes.Finding;
import io.numaresources.health.nodes.NodeHealth.State;
import io.numaresources.health.nodes.RestartImpact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The text output of {@code nodes}. */
record NodesText(Terminal screen) {
    private static final int BAR = 24;
    private static final int INDENT = 2;

    void print(List<NodeView> nodes, boolean withTotals) {
        int width = nodes.stream()
                .flatMap(node -> node.zones().stream())
                .flatMap(zone -> zone.resources().stream())
                .mapToInt(use -> use.resource().length())
                .max()
                .orElse(0);
        for (int i = 0; i < nodes.size(); i++) {
            // Nodes outside every group take a line each, and stand together.
            if (i > 0 && !(isUnmanaged(nodes.get(i)) && isUnmanaged(nodes.get(i - 1)))) {
                screen.end();
            }
            node(nodes.get(i), width);
        }
        if (withTotals) {
            totals(nodes);
        }
    }

    private static boolean isUnmanaged(NodeView node) {
        return node.state() == State.Unmanaged;
    }

    private void node(NodeView node, int resourceWidth) {
        screen.put(Style.BOLD, node.name())
                .put("  ")
                .put(style(node.state()), node.state().name());
        NodeView.Settings settings = node.settings();
        if (settings != null) {
            screen.put("  ").put(Style.FAINT, settings(settings));
        } else if (isUnmanaged(node)) {
            screen.put("  ").put(Style.FAINT, "in no node group");
        }
        if (node.cordoned()) {
            screen.put("  ").put(Style.YELLOW, "cordoned");
        }
        screen.end();
        if (!node.taints().isEmpty()) {
            screen.at(INDENT).put(Style.YELLOW, "Taints: ").wrap(String.join(", ", node.taints()));
        }
        node.zones().forEach(zone -> zone(zone, resourceWidth));
        if (node.state() == State.Ready || node.state() == State.Warning) {
            LargestPod largest = node.largestPod();
            screen.at(INDENT)
                    .put(node.cordoned() ? "Largest pod that fits, once uncordoned: " : "Largest pod that fits: ")
                    .wrap(largest == null ? "none with whole CPUs" : Amounts.phrase(largest.amounts()));
        }
        if (!node.stranded().isEmpty()) {
            screen.at(INDENT).put(Style.YELLOW, "Stranded: ").wrap(Amounts.phrase(node.stranded()));
        }
        node.faults().forEach(this::fault);
        if (!node.atRestartRisk().isEmpty()) {
            screen.at(INDENT)
                    .put(Style.YELLOW, "A kubelet restart would kill: ")
                    .wrap(String.join(", ", node.atRestartRisk()));
            screen.at(2 * INDENT).put(Style.CYAN, "Fix: ").wrap(RestartImpact.REMEDY);
        }
        if (!node.killedByRestart().isEmpty()) {
            screen.at(INDENT)
                    .put(Style.RED, "Killed by a kubelet restart: ")
                    .wrap(String.join(", ", node.killedByRestart()));
        }
        List<PodAllocation> pods = node.pods();
        if (pods != null && settings != null) {
            pods(pods);
        }
    }

    private static String settings(NodeView.Settings settings) {
        var parts = new ArrayList<String>();
        boolean aligns = !List.of("none", "unknown").contains(settings.policy());
        parts.add(aligns ? settings.policy() + ", " + settings.scope() + " scope" : "policy " + settings.policy());
        settings.cpuOptions().forEach((name, value) -> parts.add(value.equals("true") ? name : name + "=" + value));
        return String.join(", ", parts);
    }

    private void zone(NodeView.ZoneUse zone, int resourceWidth) {
        String label = "zone " + zone.id();
        for (NodeView.Use use : zone.resources()) {
            int filled = filled(use);
            screen.at(INDENT).put(label).at(INDENT + 8).put(use.resource()).at(INDENT + 10 + resourceWidth);
            screen.put(use.free() == 0 ? Style.RED : Style.CYAN, "█".repeat(filled))
                    .put(Style.FAINT, "░".repeat(BAR - filled))
                    .put("%8s of %s free"
                            .formatted(
                                    Amounts.number(use.resource(), use.free()),
                                    Amounts.number(use.resource(), use.allocatable())))
                    .end();
            label = "";
        }
    }

    /** Only what is untouched looks empty, and only what is used up looks full. */
    private static int filled(NodeView.Use use) {
        if (use.free() <= 0 || use.free() >= use.allocatable()) {
            return use.free() <= 0 ? BAR : 0;
        }
        return Math.clamp(Math.round(BAR * (1 - (double) use.free() / use.allocatable())), 1, BAR - 1);
    }

    private void fault(Finding finding) {
        screen.at(INDENT)
                .put(finding.reason().closes() ? Style.RED : Style.YELLOW, finding.reason() + ": ")
                .wrap(finding.cause());
        screen.at(2 * INDENT).put(Style.CYAN, "Fix: ").wrap(finding.fix());
    }

    private void pods(List<PodAllocation> pods) {
        screen.end();
        if (pods.isEmpty()) {
            screen.at(INDENT).put("No pod holds anything exclusively.").end();
            return;
        }
        Function<PodAllocation, String> zones = pod -> pod.zones().isEmpty()
                ? "?"
                : pod.zones().stream().map(String::valueOf).collect(Collectors.joining(","));
        Function<PodAllocation, String> cpus = pod -> Objects.requireNonNullElse(pod.cpuIds(), "-");
        int zonesAt = INDENT + widest(pods, PodAllocation::pod, "POD");
        int cpusAt = zonesAt + widest(pods, zones, "ZONES");
        int holdsAt = cpusAt + widest(pods, cpus, "CPU IDS");
        screen.at(INDENT).put(Style.BOLD, "POD").at(zonesAt).put(Style.BOLD, "ZONES");
        screen.at(cpusAt)
                .put(Style.BOLD, "CPU IDS")
                .at(holdsAt)
                .put(Style.BOLD, "HOLDS")
                .end();
        for (PodAllocation pod : pods) {
            String holds = pod.amounts().isEmpty() ? "nothing" : Amounts.phrase(pod.amounts());
            screen.at(INDENT)
                    .put(pod.pod())
                    .at(zonesAt)
                    .put(zones.apply(pod))
                    .at(cpusAt)
                    .put(cpus.apply(pod));
            screen.at(holdsAt).wrap(holds + (pod.note() == null ? "" : " (" + pod.note() + ")"));
            pod.containers()
                    .forEach((container, own) -> screen.at(2 * INDENT)
                            .put(Style.FAINT, container + " ")
                            .at(zonesAt)
                            .put(Style.FAINT, own.stream().map(String::valueOf).collect(Collectors.joining(",")))
                            .end());
        }
    }

    private static int widest(List<PodAllocation> pods, Function<PodAllocation, String> cell, String heading) {
        return 2
                + Math.max(
                        heading.length(),
                        pods.stream().map(cell).mapToInt(String::length).max().orElse(0));
    }

    private void totals(List<NodeView> nodes) {
        Map<State, Long> counts = nodes.stream().collect(Collectors.groupingBy(NodeView::state, Collectors.counting()));
        String states = Arrays.stream(State.values())
                .filter(counts::containsKey)
                .map(state -> counts.get(state) + " " + state.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        Map<String, Long> stranded = nodes.stream()
                .flatMap(node -> node.stranded().entrySet().stream())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum));
        screen.end()
                .wrap(
                        nodes.isEmpty()
                                ? "There is no node."
                                : "Nodes: %s. Stranded: %s."
                                        .formatted(states, stranded.isEmpty() ? "nothing" : Amounts.phrase(stranded)));
    }

    private static Style style(State state) {
        return switch (state) {
            case Ready -> Style.GREEN;
            case Warning, Pending, Orphaned -> Style.YELLOW;
            case Closed -> Style.RED;
            case Unmanaged -> Style.FAINT;
        };
    }
}
