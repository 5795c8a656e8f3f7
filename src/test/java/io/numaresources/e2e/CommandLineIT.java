package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** `kubectl numa` says what the scheduler and the kubelet then do. It leaves its output and a dump in target/. */
class CommandLineIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    /** Through kubectl, as users call it. */
    static Command numa(String... args) {
        String path = "PATH=" + Path.of("bin").toAbsolutePath() + ":" + Lab.variable("PATH");
        return Command.run(
                Stream.concat(Stream.of("env", path, "kubectl", "numa"), Stream.of(args))
                        .toList(),
                "");
    }

    @Test
    void itsAdviceWorksAndADumpTellsTheSame() throws IOException {
        pods.place("ran-du", "8 memory=8Gi", on("node-0"));
        pods.place("ran-cu", "10 memory=16Gi", on("node-0"));
        pods.place("cache", "2 memory=31Gi", on("node-1"));
        pods.place("trainer", "10 memory=12Gi", on("node-1"));
        pods.create("upf", "8 memory=4Gi");
        pods.awaitWaiting("upf", "needs 8 CPUs");
        Stream.of("ran-du", "ran-cu", "cache", "trainer").forEach(pod -> pods.awaitPhase(pod, "Running"));
        FreshLedger.awaitReports(LAB);

        String nodes = numa("nodes").orFail();
        Command explained = numa("explain", "upf", "-n", pods.namespace(), "--kubeconfig", Lab.variable("KUBECONFIG"));
        Path dump = Files.writeString(
                Path.of("target/e2e-dump.yaml"),
                LAB.kubectl("get", "nodes,noderesourcetopologies,pods", "-A", "-o", "yaml"));
        Files.writeString(Path.of("target/e2e-numa.txt"), nodes + "\n" + explained.out());

        assertThat(nodes)
                .contains("Largest pod that fits: 6 CPUs", "Stranded: 12 CPUs")
                .doesNotContain("\u001b");
        assertThat(numa("nodes", "--from", dump.toString()).orFail()).isEqualTo(nodes);
        Path ownDump =
                Files.writeString(Path.of("target/e2e-dump.json"), numa("dump").orFail());
        assertThat(numa("nodes", "--from", ownDump.toString()).orFail()).isEqualTo(nodes);
        assertThat(explained.exitCode()).as(explained.err()).isEqualTo(1);
        assertThat(explained.out())
                .contains("zones have 6 and 6 free", "Fits with: cpu 6 instead of 8", "It fits 0 of 2 nodes");

        pods.forceDelete("upf");
        pods.create("advised", "6 memory=4Gi", on("node-1").andThen(spec -> spec.setSchedulerName("none-yet")));
        JsonNode verdict = LAB.client()
                .getKubernetesSerialization()
                .unmarshal(
                        numa("explain", pods.namespace() + "/advised", "-o", "json")
                                .out(),
                        JsonNode.class)
                .at("/pods/0/nodes/0");
        pods.place("placed", "6 memory=4Gi", on("node-1"));
        JsonNode held = LAB.awaitValue(
                "the pod in the report",
                () -> json(numa("nodes", "node-1", "-o", "json"))
                        .at("/nodes/0/pods")
                        .valueStream()
                        .filter(pod -> pod.get("pod").asText().endsWith("/placed"))
                        .findAny()
                        .orElse(null),
                pod -> pod.has("cpuIds"));
        assertThat(verdict.get("zones")).isEqualTo(held.get("zones"));
        assertThat(verdict.get("message").asText())
                .endsWith("on CPUs " + held.get("cpuIds").asText());
    }

    static JsonNode json(Command command) {
        return LAB.client().getKubernetesSerialization().unmarshal(command.orFail(), JsonNode.class);
    }
}
