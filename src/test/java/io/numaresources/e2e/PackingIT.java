package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.kubelet.pod.PodMetadata;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The default strategy, profiles and a pod's own policy. The two default nodes have zones of 14 and 16 CPUs. */
class PackingIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @Test
    void afterTwoSmallPodsThreeWholeZonesAreLeft() {
        pods.place("small-0", "4", _ -> {});
        pods.place("small-1", "4", _ -> {});

        IntStream.range(0, 3).forEach(i -> pods.create("large-" + i, "14", Map.of("app", "large"), _ -> {}));

        pods.awaitRunning("large", 3);
    }

    @Test
    void aSmallPodFillsAHoleAndItsOwnerSeesWhere() {
        pods.place("fills-zone-0", "14", boundTo("node-0"));
        pods.place("leaves-a-hole", "10", boundTo("node-1"));
        FreshLedger.awaitReports(LAB);

        assertThat(pods.place("small", "2 + 2", _ -> {})).isEqualTo("node-1");
        assertThat(LAB.kubectl("describe", "pod", "small", "-n", pods.namespace()))
                .contains("numaresources.io/zones: c0=0 c1=0");

        LAB.kubectl(
                "annotate",
                "pod",
                "small",
                "-n",
                pods.namespace(),
                "--overwrite",
                PodMetadata.ZONES_ANNOTATION + "=c0=1");
        LAB.await(
                "the annotation to be true again",
                () -> LAB.kubectl("describe", "pod", "small", "-n", pods.namespace())
                        .contains("zones: c0=0 c1=0"));
    }

    @Test
    void replicasAreOnTwoNodes() {
        pods.deploy("web", "1", _ -> {});
        LAB.kubectl("scale", "deployment", "web", "--replicas=4", "-n", pods.namespace());

        pods.awaitRunning("web", 4);
        assertThat(pods.of("web"))
                .extracting(pod -> pod.getSpec().getNodeName())
                .contains("node-0", "node-1");
    }

    @Test
    void aTraceLandsAsItWasSimulated() throws IOException {
        record Row(String name, int arrival, int duration, int cpus) {}
        // No two of its pods wait at once, as kube-scheduler retries them by their back-off and not by their age.
        Path trace = Path.of("src/test/resources/workloads/short-trace.csv");
        List<Row> rows = Files.readAllLines(trace).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .map(cells -> new Row(
                        cells[0], Integer.parseInt(cells[1]), Integer.parseInt(cells[2]), Integer.parseInt(cells[3])))
                .toList();
        JsonNode simulated = CommandLineIT.json(
                        CommandLineIT.numa("simulate", "--trace", trace.toString(), "-o", "json"))
                .get("pods");

        var events = new TreeMap<Integer, List<Runnable>>();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            JsonNode bind = simulated.get(i);
            int boundAt = bind.get("boundAt").asInt();
            events.computeIfAbsent(boundAt + row.duration, _ -> new ArrayList<>())
                    .addFirst(() -> pods.forceDelete(row.name));
            events.computeIfAbsent(row.arrival, _ -> new ArrayList<>()).add(() -> {
                pods.create(row.name, Integer.toString(row.cpus));
                if (boundAt > row.arrival) {
                    pods.awaitWaiting(row.name, "0/2 nodes are available");
                }
            });
            events.computeIfAbsent(boundAt, _ -> new ArrayList<>()).add(() -> {
                assertThat(pods.awaitAdmitted(row.name))
                        .as(row.name)
                        .isEqualTo(bind.get("node").asText());
                assertThat(zonesOf(pods.of(row.name).getFirst()).toString())
                        .as(row.name)
                        .isEqualTo(bind.at("/zones/0").asText());
            });
        }
        int lastBind = simulated.findValues("boundAt").stream()
                .mapToInt(JsonNode::asInt)
                .max()
                .orElseThrow();
        events.headMap(lastBind, true).values().forEach(instant -> {
            instant.forEach(Runnable::run);
            LAB.await(
                    "the reports to show just the pods that run",
                    () -> listed().count()
                            == pods.all().stream()
                                    .filter(pod -> pod.getSpec().getNodeName() != null)
                                    .count());
        });
    }

    @Test
    void eachAnnotationHoldsUnderABurstAndAProfileSpreads() {
        LAB.kubectl(
                "patch",
                "numaressched",
                "numaresourcesscheduler",
                "--type=merge",
                "-p",
                "spec: {profiles: [{schedulerName: spread, scoringStrategy: {type: LeastAllocated}}]}");
        LAB.addNode("relaxed", "--policy=best-effort");
        try {
            Stack.awaitScheduler(LAB);
            Stack.awaitHealthy(LAB, _ -> true);
            pods.place("packed", "4", on("node-0"));
            assertThat(pods.place("spread", "2", spec -> spec.setSchedulerName("spread")))
                    .isNotEqualTo("node-0");
            assertThat(pods.place("default", "2", _ -> {})).isEqualTo("node-0");
            pods.clear();

            // Three would run there, the last across both zones.
            AtOnce.forEach(
                    List.of(0, 1, 2),
                    i -> pods.create(
                            "strict-" + i,
                            "9",
                            Map.of("app", "strict"),
                            Map.of(ZonePolicy.TOPOLOGY_ANNOTATION, "single-numa-node"),
                            on("relaxed")));
            pods.awaitRunning("strict", 2);
            pods.awaitWaiting("strict", "its topology-policy is single-numa-node");
            assertThat(pods.of("strict"))
                    .filteredOn(ClusterState::works)
                    .hasSize(2)
                    .allMatch(pod -> zonesOf(pod).size() == 1);
            pods.place("relaxed", "9", on("relaxed"));
            pods.clear();

            // Two of 8 CPUs would share a zone of 16, if the kubelet were left to it.
            AtOnce.forEach(
                    IntStream.range(0, 9).boxed().toList(),
                    i -> pods.create(
                            "noisy-" + i,
                            "8",
                            Map.of("app", "noisy"),
                            Map.of(ZonePolicy.ANTI_AFFINITY_ANNOTATION, "app=noisy"),
                            _ -> {}));
            pods.awaitRunning("noisy", 6);
            pods.awaitWaiting("noisy", "which zone-anti-affinity forbids");
            assertThat(pods.of("noisy"))
                    .filteredOn(pod -> pod.getSpec().getNodeName() != null)
                    .hasSize(6)
                    .extracting(pod -> pod.getSpec().getNodeName() + "/" + zonesOf(pod))
                    .doesNotHaveDuplicates();
        } finally {
            LAB.kubectl(
                    "patch", "numaressched", "numaresourcesscheduler", "--type=merge", "-p", "spec: {profiles: null}");
            LAB.removeNode("relaxed");
            Stack.awaitScheduler(LAB);
            Stack.awaitCalm(LAB);
        }
    }

    /** What the kubelets list for this test's pods, as their uids and zones. */
    private Stream<Map.Entry<String, ZoneSet>> listed() {
        return LAB.client().resources(NodeResourceTopology.class).list().getItems().stream()
                .map(NrtReader::read)
                .flatMap(reading -> reading instanceof Report report ? Stream.of(report) : Stream.empty())
                .flatMap(report -> report.pods().stream()
                        .filter(pod -> pod.name().namespace().equals(pods.namespace()))
                        .map(pod -> Map.entry(
                                String.valueOf(pod.uid()), report.machine().zonesOf(pod.listed()))));
    }

    private ZoneSet zonesOf(Pod pod) {
        return LAB.awaitValue(
                "the report to show " + pod.getMetadata().getName(),
                () -> listed().filter(
                                entry -> entry.getKey().equals(pod.getMetadata().getUid()))
                        .map(Map.Entry::getValue)
                        .findAny()
                        .orElse(null),
                _ -> true);
    }
}
