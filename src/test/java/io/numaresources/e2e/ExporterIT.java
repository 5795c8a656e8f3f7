package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.api.NodeResourceTopology.Attribute;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The exporter on a node like the one of the RTE snapshot. */
class ExporterIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "worker-0";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void addNode() {
        Stack.install(LAB);
        LAB.addNode(NODE, "--hugepages", "1024");
        Stack.awaitExporters(LAB);
    }

    @AfterAll
    static void removeNode() {
        LAB.removeNode(NODE);
    }

    @Test
    void agreesWithRteInTheStandardFields() throws IOException {
        var json = LAB.client().getKubernetesSerialization();
        JsonNode items = json.unmarshal(
                        Files.readString(Path.of("src/test/resources/topology/rte-snapshot.yaml")), JsonNode.class)
                .get("items");
        var rte = json.convertValue(items.get(1), NodeResourceTopology.class);
        List<Pod> recorded = items.valueStream()
                .filter(item -> item.get("kind").asText().equals("Pod"))
                .map(item -> json.convertValue(item, Pod.class))
                .map(pod -> new PodBuilder()
                        .withNewMetadata()
                        .withNamespace(pod.getMetadata().getNamespace())
                        .withName(pod.getMetadata().getName())
                        .endMetadata()
                        .withSpec(pod.getSpec())
                        .build())
                .toList();
        List<Attribute> standard = rte.attributes.stream()
                .filter(attribute -> !attribute.name().contains("/"))
                .toList();
        try {
            recorded.forEach(pod -> {
                LAB.client().resource(pod).create();
                LAB.await(
                        pod.getMetadata().getName() + " to run",
                        () -> LAB.client().resource(pod).isReady());
            });

            NodeResourceTopology ours =
                    LAB.awaitValue("RTE's attributes", this::report, nrt -> nrt.attributes.containsAll(standard));

            assertThat(standard).hasSize(4);
            assertThat(ours.zones)
                    .usingRecursiveFieldByFieldElementComparatorIgnoringFields("attributes")
                    .isEqualTo(rte.zones);
            assertThat(ours.getMetadata().getAnnotations())
                    .containsEntry(
                            "topology.node.k8s.io/fingerprint",
                            rte.getMetadata().getAnnotations().get("topology.node.k8s.io/fingerprint"));
            assertThat(ours.getMetadata().getOwnerReferences())
                    .singleElement()
                    .satisfies(owner -> assertThat(owner.getUid())
                            .isEqualTo(LAB.client()
                                    .nodes()
                                    .withName(NODE)
                                    .get()
                                    .getMetadata()
                                    .getUid()));
        } finally {
            recorded.forEach(
                    pod -> LAB.client().resource(pod).withGracePeriod(0).delete());
        }
    }

    @Test
    void aPodsStartCostsAtMostTwoWritesAndASharedPoolPodNone() {
        pods.place("first", "2", on(NODE));
        long before = LAB.awaitValue("the first pod", this::report, nrt -> listsWithUid(nrt, "first"))
                .getMetadata()
                .getGeneration();

        pods.create("shared", "500m burstable", on(NODE));
        pods.awaitPhase("shared", "Running");
        List<String> shapes = List.of("2", "4 init + 2", "2 sidecar + 2", "2");
        for (int i = 0; i < shapes.size(); i++) {
            String name = "pod-" + i;
            pods.create(name, shapes.get(i), on(NODE));
            pods.awaitPhase(name, "Running");

            NodeResourceTopology after = LAB.awaitValue(name, this::report, nrt -> listsWithUid(nrt, name));
            assertThat(after.getMetadata().getGeneration() - before)
                    .as(shapes.get(i))
                    .isBetween(1L, 2L);
            assertThat(lists(after, "shared")).isFalse();
            before = after.getMetadata().getGeneration();
        }
    }

    @Test
    void aDeletedReportComesBack() {
        String uid = report().getMetadata().getUid();

        LAB.kubectl("delete", "noderesourcetopology", NODE, "--wait=false");

        LAB.awaitValue(
                "a new report", this::report, nrt -> !nrt.getMetadata().getUid().equals(uid));
        assertThat(pods.place("pod", "4", on(NODE))).isEqualTo(NODE);
    }

    @Test
    void aKubeletThatRestartsWithAnotherScopeIsJudgedByIt() throws IOException {
        pods.place("six", "6", boundTo(NODE));
        pods.place("nine", "9", boundTo(NODE));
        pods.create("pair", "6 + 6", on(NODE));
        pods.awaitWaiting("pair", "needs 12 CPUs in one zone; zones have 8 and 7 free");
        Path config = LAB.state().resolve(NODE + "/kubelet.json");
        String podScope = Files.readString(config);
        try {
            Files.writeString(config, podScope.replace("\"pod\"", "\"container\""));
            LAB.service(NODE, "kubelet", "restart");

            pods.awaitAdmitted("pair");
        } finally {
            pods.clear();
            Files.writeString(config, podScope);
            LAB.service(NODE, "kubelet", "restart");
            LAB.awaitValue(
                    "the scope to return",
                    this::report,
                    nrt -> nrt.attributes.contains(new Attribute("topologyManagerScope", "pod")));
        }
    }

    @Test
    void aRestartedKubeletPinsTheMemoryOfFinishedInitContainersAgain() throws IOException {
        pods.create("started", "2 init memory=20Gi + 2", on(NODE));
        pods.awaitPhase("started", "Running");
        Path checkpoint = LAB.state().resolve(NODE + "/var/lib/kubelet/memory_manager_state");
        assertThat(Files.readString(checkpoint)).doesNotContain("\"c0\"");

        LAB.service(NODE, "kubelet", "restart");
        LAB.awaitValue("the restart to be reported", this::report, nrt -> lists(nrt, "readmitted"));

        pods.place("first", "2 memory=20Gi", on(NODE));
        assertThat(Files.readString(checkpoint))
                .as("the init container's memory")
                .contains("\"c0\":[{\"numaAffinity\":[0],\"type\":\"memory\",\"size\":" + (20L << 30));
        pods.create("second", "2 memory=15Gi", on(NODE));
        pods.awaitWaiting("second", "node (" + NODE + "): needs 15Gi");
    }

    /** The uid comes with a pod's last write. */
    private static boolean listsWithUid(NodeResourceTopology nrt, String pod) {
        return ((Report) NrtReader.read(nrt))
                .pods().stream().anyMatch(listed -> listed.name().name().equals(pod) && listed.uid() != null);
    }

    private static boolean lists(NodeResourceTopology nrt, String pod) {
        return nrt.attributes.stream().anyMatch(attribute -> attribute.value().contains("\"" + pod + "\""));
    }

    private NodeResourceTopology report() {
        return LAB.client().resources(NodeResourceTopology.class).withName(NODE).get();
    }
}
