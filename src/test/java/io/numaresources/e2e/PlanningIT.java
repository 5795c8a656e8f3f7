package io.numaresources.e2e;

import static io.numaresources.e2e.CommandLineIT.numa;
import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.autoscaling.AutoscalingCondition;
import io.numaresources.autoscaling.NodeMarks;
import io.numaresources.autoscaling.PlaceholderPod;
import io.numaresources.kubelet.pod.ZonePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The planning commands and the plans for an autoscaler, on the two default nodes with zones of 14 and 16 CPUs. */
class PlanningIT {
    private static final Lab LAB = Lab.get();
    private static final String GUARD = "cluster-autoscaler.kubernetes.io/scale-down-disabled";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @AfterEach
    void uncordon() {
        LAB.kubectl("uncordon", "node-0", "node-1");
    }

    private static JsonNode answer(int exitCode, String... args) {
        FreshLedger.awaitReports(LAB);
        Command command =
                numa(Stream.concat(Stream.of(args), Stream.of("-o", "json")).toArray(String[]::new));
        assertThat(command.exitCode()).as(command.out() + command.err()).isEqualTo(exitCode);
        return LAB.client().getKubernetesSerialization().unmarshal(command.out(), JsonNode.class);
    }

    /** Our own pods stay, as the later tests need them. */
    private void drain(String node) {
        LAB.kubectl("drain", node, "--ignore-daemonsets", "--pod-selector=app=mover", "--timeout=60s");
    }

    private void deployOn(String node, String name, String shape) {
        String other = node.equals("node-0") ? "node-1" : "node-0";
        LAB.kubectl("cordon", other);
        pods.deploy(name, shape, _ -> {});
        pods.awaitRunning(name, 1);
        LAB.kubectl("uncordon", other);
    }

    @Test
    void asManyRunAsCapacitySaysAndTheNextOneWaits(@TempDir Path directory) throws IOException {
        pods.place("resident", "6", boundTo("node-0"));
        pods.deploy("web", "2 init + 9", _ -> {});
        LAB.kubectl("scale", "deployment", "web", "--replicas=0", "-n", pods.namespace());
        LAB.await(
                "its first pod to go",
                () -> pods.of("web").isEmpty()
                        && LAB.kubectl(
                                        "get",
                                        "deployment",
                                        "web",
                                        "-n",
                                        pods.namespace(),
                                        "-o",
                                        "jsonpath={.status.replicas}")
                                .isEmpty());
        Path manifest = Files.writeString(
                directory.resolve("web.yaml"),
                LAB.kubectl("get", "deployment", "web", "-n", pods.namespace(), "-o", "yaml"));
        int count = answer(0, "capacity", "-f", manifest.toString())
                .at("/workloads/0/more")
                .asInt();

        LAB.kubectl("scale", "deployment", "web", "--replicas=" + (count + 1), "-n", pods.namespace());

        pods.awaitRunning("web", count);
        pods.awaitWaiting("web", "in one zone");
        assertThat(pods.bound("web")).isEqualTo(count);
    }

    @Test
    void aDrainEndsAsCanDrainSays() {
        deployOn("node-0", "mover", "8");
        pods.place("ten", "10", boundTo("node-1"));

        assertThat(answer(0, "can-drain", "node-0").findValuesAsText("to")).containsOnly("node-1");
        drain("node-0");
        pods.awaitRunning("mover", 1);
        LAB.kubectl("uncordon", "node-0");

        pods.forceDelete("ten");
        pods.place("left", "10", boundTo("node-0"));
        pods.place("right", "10", boundTo("node-0"));
        JsonNode stuck = answer(1, "can-drain", "node-1").at("/pods/0");
        assertThat(stuck.get("pod").asText())
                .endsWith(pods.of("mover").getFirst().getMetadata().getName());
        assertThat(stuck.get("reason").asText()).contains("zones have 4 and 6 free");
        drain("node-1");
        pods.awaitWaiting("mover", "zones have 4 and 6 free");
    }

    @Test
    void theAdvisedMovesGetAPodRunning() {
        deployOn("node-0", "mover", "6");
        pods.place("fixed", "10", on("node-0"));
        pods.place("left", "8", on("node-1"));
        pods.place("right", "10", on("node-1"));
        pods.create("wide", "12");
        pods.awaitWaiting("wide", "in one zone");

        JsonNode advice = answer(1, "explain", pods.namespace() + "/wide").at("/pods/0/makeRoom");
        LAB.kubectl("cordon", advice.get("node").asText());
        advice.findValuesAsText("pod")
                .forEach(pod -> LAB.kubectl("delete", "pod", "-n", pods.namespace(), pod.split("/", -1)[1]));
        pods.awaitRunning("mover", 1);
        uncordon();

        pods.awaitRunning("wide", 1);
        assertThat(advice.findValuesAsText("to"))
                .containsExactly(pods.of("mover").getFirst().getSpec().getNodeName());
    }

    @Test
    void anAutoscalerIsAskedForANodeAndToldWhichToKeepOnlyWhileTheSpecSaysSo() {
        for (String node : List.of("node-0", "node-1")) {
            pods.place("left-" + node, "9", on(node));
            pods.place("right-" + node, "9", on(node));
        }
        pods.create("blocked", "8");
        pods.create("hopeless", "2 memory=40Gi");
        assertThat(LAB.awaitCondition(NUMAResourcesScheduler.class, AutoscalingCondition.TYPE, "False", "WouldHelp")
                        .getMessage())
                .contains("/blocked")
                .doesNotContain("hopeless");
        assertThat(placeholders()).isEmpty();
        LAB.kubectl("annotate", "node", "node-1", GUARD + "=true");
        try {
            Schedulers.configure(LAB, "{\"autoscaler\":\"ClusterAutoscaler\"}");

            Pod placeholder = LAB.awaitValue(
                            "a placeholder that was turned away",
                            PlanningIT::placeholders,
                            found -> found.size() == 1
                                    && Workloads.whyWaiting(found.getFirst()).isPresent())
                    .getFirst();
            assertThat(placeholder.getMetadata().getAnnotations())
                    .containsEntry(ZonePolicy.PLACEHOLDER_ANNOTATION, pods.namespace() + "/blocked");
            LAB.await("the guard", () -> annotationsOf("node-0").containsKey(GUARD));

            pods.forceDelete("left-node-0");
            pods.awaitRunning("blocked", 1);
            LAB.await("the placeholder to go", () -> placeholders().isEmpty());
        } finally {
            Schedulers.configure(LAB, "{\"autoscaler\":null}");
            LAB.awaitCondition(NUMAResourcesScheduler.class, AutoscalingCondition.TYPE, "False");
        }
        assertThat(annotationsOf("node-0")).doesNotContainKeys(GUARD, NodeMarks.OWNER_ANNOTATION);
        assertThat(annotationsOf("node-1")).containsKey(GUARD);
        LAB.kubectl("annotate", "node", "node-1", GUARD + "-");
    }

    private static List<Pod> placeholders() {
        return Stack.pods(LAB, Stack.NAMESPACE, PlaceholderPod.LABEL);
    }

    private static Map<String, String> annotationsOf(String node) {
        return LAB.client().nodes().withName(node).require().getMetadata().getAnnotations();
    }
}
