package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** `make upgrade`: the last release is installed from its own files, and upgraded with install.yaml under churn. */
class UpgradeRun {
    private static final Lab LAB = Lab.get();
    private static final Path LAST = Path.of(Lab.variable("TOOLS"), "last-release");
    private static final String IMAGE = Lab.variable("IMAGE");
    private static final String LATE_NODE = "late";
    private static final String RESOURCES = """
            apiVersion: nodetopology.openshift.io/v1
            kind: NUMAResourcesOperator
            metadata: {name: numaresourcesoperator}
            spec:
              podExcludes: [{namespace: monitoring, name: "*"}]
              nodeGroups:
                - {name: pool, nodeSelector: {pool: a}, config: {infoRefreshPeriod: 5s, podsFingerprinting: Enabled}}
                - {name: late, nodeSelector: {pool: b}}
            ---
            apiVersion: nodetopology.openshift.io/v1
            kind: NUMAResourcesScheduler
            metadata: {name: numaresourcesscheduler}
            spec:
              replicas: 2
              scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 2}]}
              # The nodes are full, and a critical scheduler pod would preempt one of the churn's.
              priorityClassName: ""
            """;

    @RegisterExtension
    final Workloads pods = new Workloads();

    private final List<String> closed = new CopyOnWriteArrayList<>();
    private final List<String> fellBehind = new CopyOnWriteArrayList<>();

    @Test
    void nothingIsRejectedLostOrClosed() {
        installLastRelease();
        // The kubelet does not list what the init container keeps, so only the stored report knows it.
        pods.create("holder", "6 init + 2", Workloads.on("node-0"));
        pods.awaitPhase("holder", "Running");
        ListedPod holder = LAB.awaitValue(
                "the holder in the report",
                UpgradeRun::holder,
                pod -> pod.running().cpus().size() == 6);
        List<JsonNode> stored = resources();
        var churn = new Churn(LAB, pods, 1);

        try (var _ = LAB.client()
                .pods()
                .inNamespace(Stack.NAMESPACE)
                .withLabelSelector("name=resource-topology")
                .inform(new ExporterWatch())) {
            churn.during(() -> {
                LAB.await("the nodes to fill", () -> churn.created() > 25);
                LAB.kubectl("apply", "--server-side", "-k", "crds");
                assertThat(resources())
                        .as("the stored resources under the new CRDs")
                        .isEqualTo(stored);
                resources().forEach(UpgradeRun::opensWhole);

                LAB.kubectl("apply", "--server-side", "-f", "target/dist/install.yaml");
                LAB.await(
                        "all but one node to run the new release",
                        () -> imagesOn(node -> !node.equals(LATE_NODE)).equals(Set.of(IMAGE)));
                Stack.awaitScheduler(LAB);

                // The late node cannot get the new image, so the new scheduler works with an old exporter there.
                assertThat(imagesOn(LATE_NODE::equals)).contains(IMAGE).hasSize(2);
                witness(LATE_NODE);
                int before = churn.created();
                LAB.await("more churn", () -> churn.created() > before + 25);

                LAB.giveImages(LATE_NODE);
                LAB.await("the last node to run it", () -> imagesOn(_ -> true).equals(Set.of(IMAGE)));
                LAB.kubectl("uncordon", LATE_NODE);
                Stack.awaitHealthy(LAB, _ -> true);
            });
        }

        witness("node-0");
        FreshLedger.awaitNothingWaitingFits(LAB, pods.namespace());
        pods.assertNoneRejected();
        assertThat(churn.lost()).isEmpty();
        assertThat(closed)
                .as("nodes without a Ready exporter while theirs was replaced")
                .isEmpty();
        assertThat(holder().running()).isEqualTo(holder.running());
        assertThat(resources())
                .extracting(resource -> resource.get("spec"))
                .isEqualTo(stored.stream().map(resource -> resource.get("spec")).toList());
        assertThat(resources().getLast().at("/status/previousRevision"))
                .isEqualTo(stored.getLast().at("/status/lastGoodRevision"));
        System.out.printf(
                "%d pods through the upgrade: none rejected or lost, and no node closed by it. Exporters that fell behind: %s%n",
                churn.created(), fellBehind);
    }

    private void installLastRelease() {
        LAB.kubectl("label", "nodes", "--all", "pool=a");
        LAB.numaCluster("add-node", LATE_NODE);
        LAB.kubectl("label", "node", LATE_NODE, "pool=b");
        LAB.numaCluster("load-image", LAST.resolve("target/image.tar").toString());
        // Only an exporter may run on the late node, as it lacks the other images.
        LAB.kubectl("cordon", LATE_NODE);
        LAB.kubectl("apply", "--server-side", "-k", LAST.resolve("operator").toString());
        Stack.awaitOperator(LAB, Stack.NAMESPACE);
        LAB.apply(RESOURCES);
        Stack.awaitCalm(LAB);
        assertThat(imagesOn(_ -> true)).hasSize(1).doesNotContain(IMAGE);
    }

    private void witness(String node) {
        var cordon = new TolerationBuilder().withOperator("Exists").build();
        String shape = node.equals(LATE_NODE) ? "10" : "0 burstable";
        pods.place("witness", shape, Workloads.on(node).andThen(spec -> spec.setTolerations(List.of(cordon))));
        pods.forceDelete("witness");
    }

    /** The images of our own containers. */
    private static Set<String> imagesOn(Predicate<String> nodes) {
        return LAB.client().pods().inNamespace(Stack.NAMESPACE).list().getItems().stream()
                .filter(pod -> pod.getSpec().getNodeName() != null
                        && nodes.test(pod.getSpec().getNodeName()))
                .flatMap(pod -> pod.getSpec().getContainers().stream())
                .map(Container::getImage)
                .filter(image -> image.contains("numaresources-operator"))
                .collect(Collectors.toSet());
    }

    /** Less what follows the churn. */
    private static List<JsonNode> resources() {
        return Stream.of("numaresop/numaresourcesoperator", "numaressched/numaresourcesscheduler")
                .map(name -> LAB.client()
                        .getKubernetesSerialization()
                        .unmarshal(LAB.kubectl("get", name, "-o", "json"), ObjectNode.class))
                .map(resource -> {
                    resource.withObjectProperty("status").remove(List.of("topology", "conditions"));
                    return resource.<JsonNode>without("metadata");
                })
                .toList();
    }

    private static void opensWhole(JsonNode resource) {
        var json = LAB.client().getKubernetesSerialization();
        Class<?> kind = resource.get("kind").asText().endsWith("Operator")
                ? NUMAResourcesOperator.class
                : NUMAResourcesScheduler.class;
        ObjectNode read = json.convertValue(json.convertValue(resource, kind), ObjectNode.class);
        assertThat(read.without("metadata").toString())
                .satisfies(
                        text -> assertThat(json.unmarshal(text, JsonNode.class)).isEqualTo(resource));
    }

    private static ListedPod holder() {
        var report = (Report) NrtReader.read(LAB.client()
                .resources(NodeResourceTopology.class)
                .withName("node-0")
                .require());
        return report.pods().stream()
                .filter(pod -> pod.name().name().equals("holder"))
                .findAny()
                .orElse(null);
    }

    /** Follows every event of the exporters' pods, as the extenders do, so that no gap is too short to see. */
    private final class ExporterWatch implements ResourceEventHandler<Pod> {
        private final Map<String, String> nodesOfReady = new HashMap<>();
        private final Map<String, String> nodesOfAll = new HashMap<>();

        @Override
        public void onAdd(Pod pod) {
            see(pod, ClusterState.works(pod));
        }

        @Override
        public void onUpdate(Pod before, Pod pod) {
            see(pod, ClusterState.works(pod));
        }

        @Override
        public void onDelete(Pod pod, boolean unknown) {
            see(pod, false);
            nodesOfAll.remove(pod.getMetadata().getUid());
        }

        private void see(Pod pod, boolean ready) {
            String node = pod.getSpec().getNodeName();
            nodesOfAll.put(pod.getMetadata().getUid(), node);
            if (ready) {
                nodesOfReady.put(pod.getMetadata().getUid(), node);
            } else if (nodesOfReady.remove(pod.getMetadata().getUid()) != null && !nodesOfReady.containsValue(node)) {
                // An exporter that is starved of CPU falls behind and says so, which has nothing to do with an update.
                boolean replacing = pod.isMarkedForDeletion() || Collections.frequency(nodesOfAll.values(), node) > 1;
                (replacing ? closed : fellBehind).add(node);
            }
        }
    }
}
