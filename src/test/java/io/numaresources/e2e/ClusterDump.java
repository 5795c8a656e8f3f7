package io.numaresources.e2e;

import java.util.List;
import java.util.stream.Collectors;

/** What somebody reading a failed test wants to know of the cluster. */
final class ClusterDump {
    private static final String CONDITIONS = "{range .items[*]}{.kind} generation {.metadata.generation}{'\\n'}"
            + "{range .status.conditions[*]}  {.type}={.status} {.reason} ({.observedGeneration}) {.message}{'\\n'}{end}{end}";

    private ClusterDump() {}

    static String of(Lab lab) {
        var text = new StringBuilder()
                .append(section(lab, "conditions", 40, "get", "numaresop,numaressched", "-o", "jsonpath=" + CONDITIONS))
                .append(section(lab, "objects", 80, "get", "nodes,daemonsets,deployments,jobs,pods", "-A"))
                .append(section(lab, "warnings", 20, "events", "-A", "--types=Warning"));
        for (String pods : List.of("app=numaresources-operator", "app=secondary-scheduler", "name=resource-topology")) {
            for (String namespace : List.of(Stack.NAMESPACE, "openshift-numaresources")) {
                text.append(section(
                        lab,
                        "logs of " + pods,
                        40,
                        "logs",
                        "-n",
                        namespace,
                        "-l",
                        pods,
                        "--all-containers",
                        "--tail=100",
                        "--ignore-errors"));
            }
        }
        return text.toString();
    }

    private static String section(Lab lab, String title, int lastLines, String... args) {
        Command command = lab.tryKubectl("", args);
        List<String> lines = (command.exitCode() == 0 ? command.out() : command.out() + command.err())
                .lines()
                .filter(line -> !line.contains("MissingClusterDNS") && !line.matches("\\s+at .*"))
                .toList();
        return lines.isEmpty()
                ? ""
                : lines.stream()
                        .skip(Math.max(0, lines.size() - lastLines))
                        .map(line -> line.length() > 500 ? line.substring(0, 500) + "..." : line)
                        .collect(Collectors.joining("\n", "--- " + title + "\n", "\n"));
    }
}
