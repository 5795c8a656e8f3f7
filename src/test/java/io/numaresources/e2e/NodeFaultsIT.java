package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static io.numaresources.health.nodes.TopologyConditions.TOPOLOGY_READY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Conditions;
import io.numaresources.health.nodes.NodeEventRules;
import io.numaresources.health.nodes.NodeFault;
import io.numaresources.scheduling.PodShapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;

/** Each fault of a node shows in status with its cause, and goes once fixed. Nodes have theirs at the same time. */
class NodeFaultsIT {
    private static final Lab LAB = Lab.get();
    private static final String LOOSE = "loose";
    private static final String FRAIL = "frail";
    private static final String FOREIGN = "foreign";
    private static final String GHOST = "ghost";
    private static final String SINGLE_NUMA_NODE = "{name: topologyManagerPolicy, value: single-numa-node}";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AutoClose
    final StatusWatch status = new StatusWatch(LAB);

    @BeforeAll
    static void install() {
        Stack.install(LAB);
        Stack.confineExporters(LAB);
    }

    @AfterAll
    static void removeNodes() {
        Stream.of(LOOSE, FRAIL, FOREIGN)
                .filter(node -> Files.exists(LAB.state().resolve(node)))
                .forEach(LAB::removeNode);
        LAB.kubectl("delete", "noderesourcetopology", GHOST, "--ignore-not-found");
        Stack.releaseExporters(LAB);
    }

    @Test
    void eachFaultShowsAndClears() {
        together(
                this::aRivalExporterAndARejection,
                this::aForbiddenSocketAndAStaticPod,
                this::aMissingReportAndLooseSettings,
                this::aBlindThenFrozenExporter,
                this::anotherExportersReports,
                this::aReportWithoutANode);

        var healthy = status.await("every node healthy", found -> found.worstNodes() == null);
        assertThat(List.of(healthy.nodes(), healthy.ready(), healthy.unmanaged()))
                .containsExactly(4L, 4L, 1L);
        LAB.awaitCondition(NUMAResourcesOperator.class, TOPOLOGY_READY, "True", TOPOLOGY_READY);
        LAB.awaitCondition(NUMAResourcesScheduler.class, TOPOLOGY_READY, "True", TOPOLOGY_READY);
        var scheduler = new SchedulerUser(LAB);
        LAB.await(
                "the scheduler's status to say the same",
                () -> healthy.equals(scheduler.status().topology()));
    }

    private void aRivalExporterAndARejection() {
        // A write that crosses our exporter's own is tried again.
        LAB.await("the rival's write", () -> {
            var rivals = LAB.client()
                    .getKubernetesSerialization()
                    .unmarshal(report("node-0", SINGLE_NUMA_NODE, 14), NodeResourceTopology.class);
            return LAB.client().resource(rivals).update() != null;
        });
        status.awaitFault("node-0", "Warning", NodeFault.TwoExporters, "two exporters");

        pods.create("too-wide", "20", boundTo("node-0"));
        status.awaitFault(
                "node-0",
                "Warning",
                NodeFault.KubeletRefusals,
                "too-wide (schedulerName default-scheduler) with TopologyAffinityError");
        pods.forceDelete("too-wide");
        status.awaitNoFault("node-0", NodeFault.KubeletRefusals);
        status.awaitNoFault("node-0", NodeFault.TwoExporters);
    }

    private void aForbiddenSocketAndAStaticPod() throws IOException {
        Path sockets = LAB.state().resolve("node-1/var/lib/kubelet/pod-resources");
        var permissions = Files.getPosixFilePermissions(sockets);
        try {
            Files.setPosixFilePermissions(sockets, Set.of());
            status.awaitFault("node-1", "Closed", NodeFault.SocketForbidden, "is denied");
            LAB.awaitCondition(NUMAResourcesScheduler.class, TOPOLOGY_READY, "False");
            assertThat(status.awaitEvent("node-1", "SocketForbidden").getMessage())
                    .contains("Fix: make root its owner");
        } finally {
            Files.setPosixFilePermissions(sockets, permissions);
        }
        status.awaitNoFault("node-1", NodeFault.SocketForbidden);
        status.awaitEvent("node-1", NodeEventRules.MENDED);

        // Its namespace does not exist, so it gets no mirror pod.
        Pod agent = new PodBuilder()
                .withNewMetadata()
                .withNamespace("nowhere")
                .withName("agent")
                .endMetadata()
                .withSpec(PodShapes.spec("2"))
                .build();
        Path draft = Files.writeString(
                LAB.state().resolve("node-1/agent.json"),
                LAB.client().getKubernetesSerialization().asJson(agent));
        Path manifest = Files.move(draft, draft.resolveSibling("manifests/agent.json"));
        try {
            status.awaitFault("node-1", "Closed", NodeFault.StaticPodUnaccounted, "nowhere/agent-node-1");
        } finally {
            Files.delete(manifest);
        }
        status.awaitNoFault("node-1", NodeFault.StaticPodUnaccounted);
    }

    private void aMissingReportAndLooseSettings() throws IOException {
        // Without our image, the node gets no exporter.
        LAB.numaCluster("add-node", LOOSE, "--policy", "none", "--cpu-policy", "none", "--memory-policy", "None");
        LAB.kubectl("label", "node", LOOSE, Stack.EXPORTED);
        status.awaitFault(LOOSE, "Pending", NodeFault.ReportMissing, "has not reported");
        status.awaitFault(LOOSE, "Closed", NodeFault.ReportMissing, "has not reported");
        LAB.giveImages(LOOSE);
        status.awaitFault(LOOSE, "Warning", NodeFault.PolicyNone, "is none");
        status.awaitFault(LOOSE, "Warning", NodeFault.CpuManagerOff, "is none");
        status.awaitFault(LOOSE, "Warning", NodeFault.MemoryManagerOff, "is None");
        status.awaitFault(
                LOOSE, "Warning", NodeFault.SettingsDiffer, "topologyManagerPolicy is none, not single-numa-node");

        // As the fixes say.
        LAB.service(LOOSE, "kubelet", "stop");
        configure(
                LOOSE,
                Map.of(
                        "topologyManagerPolicy",
                        "single-numa-node",
                        "cpuManagerPolicy",
                        "static",
                        "memoryManagerPolicy",
                        "Static"));
        for (String file : List.of("cpu_manager_state", "memory_manager_state")) {
            Files.deleteIfExists(LAB.state().resolve(LOOSE + "/var/lib/kubelet/" + file));
        }
        LAB.service(LOOSE, "kubelet", "start");
        status.awaitHealthy(LOOSE);
    }

    private void aBlindThenFrozenExporter() throws IOException {
        LAB.addNode(FRAIL, "--kubelet-config", "{\"enableDebuggingHandlers\": false}");
        LAB.kubectl("label", "node", FRAIL, Stack.EXPORTED);
        status.awaitFault(FRAIL, "Warning", NodeFault.ConfigurationUnreadable, "/configz");
        LAB.service(FRAIL, "kubelet", "stop");
        status.awaitFault(FRAIL, "Closed", NodeFault.KubeletUnreachable, "does not answer");
        configure(FRAIL, Map.of("enableDebuggingHandlers", true));
        LAB.service(FRAIL, "kubelet", "start");
        status.awaitHealthy(FRAIL);

        // A restarted kubelet marks its pods unready until it has probed them, which it has once a later one runs.
        pods.create("later", "100m burstable", boundTo(FRAIL));
        pods.awaitPhase("later", "Running");
        Pod exporter = Schedulers.exporterOn(LAB, FRAIL);
        // With the kubelet stopped too, no probe gives the frozen exporter away.
        Schedulers.signal(LAB, exporter, Names.EXPORTER_CONTAINER, "SIGSTOP");
        LAB.service(FRAIL, "kubelet", "stop");
        pods.create("unreported", "2", boundTo(FRAIL));
        status.awaitFault(FRAIL, "Closed", NodeFault.ReportStale, "unreported");
        LAB.service(FRAIL, "kubelet", "start");
        status.awaitFault(FRAIL, "Pending", NodeFault.ExporterNotReady, "not Ready");
        Schedulers.signal(LAB, exporter, Names.EXPORTER_CONTAINER, "SIGCONT");
        status.awaitHealthy(FRAIL);
    }

    private void anotherExportersReports() {
        LAB.numaCluster("add-node", FOREIGN);
        LAB.kubectl("taint", "node", FOREIGN, FOREIGN + ":NoExecute");

        LAB.apply(report(FOREIGN, SINGLE_NUMA_NODE, 99));
        status.awaitFault(FOREIGN, "Closed", NodeFault.ReportMalformed, "is available than allocatable");
        String scheduler = "numaresourcesscheduler/" + NUMAResourcesScheduler.NAME;
        try {
            LAB.kubectl("patch", scheduler, "--type=merge", "-p", "{\"spec\":{\"imageSpec\":\"not an image\"}}");
            LAB.awaitCondition(NUMAResourcesScheduler.class, Conditions.DEGRADED, "True", "InvalidSpec");
            LAB.awaitCondition(NUMAResourcesScheduler.class, TOPOLOGY_READY, "False", "ReportMalformed");
            assertThat(pods.place("unaffected", "2", on("node-0"))).isEqualTo("node-0");
        } finally {
            LAB.kubectl("patch", scheduler, "--type=merge", "-p", "{\"spec\":{\"imageSpec\":null}}");
        }

        LAB.apply(report(FOREIGN, "", 14));
        status.awaitFault(FOREIGN, "Warning", NodeFault.PolicyUnknown, "strictest");
        LAB.apply(report(
                FOREIGN,
                SINGLE_NUMA_NODE + ", {name: nodeTopologyPodsFingerprint, value: pfp0v0010123456789abcdef}",
                14));
        status.awaitFault(FOREIGN, "Pending", NodeFault.ReportDisagrees, "matches no set of its pods");
        status.awaitFault(FOREIGN, "Closed", NodeFault.ReportDisagrees, "matches no set of its pods");
        LAB.apply(report(FOREIGN, SINGLE_NUMA_NODE, 14));
        status.awaitFault(FOREIGN, "Warning", NodeFault.ForeignExporter, "conservative");
        LAB.kubectl("delete", "noderesourcetopology", FOREIGN);
        status.awaitHealthy(FOREIGN);
    }

    private void aReportWithoutANode() {
        LAB.apply(report(GHOST, SINGLE_NUMA_NODE, 14));
        status.awaitFault(GHOST, "Orphaned", NodeFault.ReportOrphaned, "no Node");
        assertThat(status.awaitEvent(GHOST, "ReportOrphaned")
                        .getInvolvedObject()
                        .getKind())
                .isEqualTo("NodeResourceTopology");
        LAB.kubectl("delete", "noderesourcetopology", GHOST);
        status.awaitHealthy(GHOST);
    }

    private static String report(String node, String attributes, int availableCpus) {
        return """
                apiVersion: topology.node.k8s.io/v1alpha2
                kind: NodeResourceTopology
                metadata: {name: %s}
                attributes: [%s]
                zones:
                  - {name: node-0, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 14, available: %d}]}
                """.formatted(node, attributes, availableCpus);
    }

    private static void configure(String node, Map<String, Object> settings) throws IOException {
        var json = new ObjectMapper();
        var file = LAB.state().resolve(node + "/kubelet.json").toFile();
        json.writeValue(file, ((ObjectNode) json.readTree(file)).setAll(json.<ObjectNode>valueToTree(settings)));
    }

    /** Lets each run to its end, and reports every failure. */
    private static void together(Executable... stories) {
        try (var threads = Executors.newCachedThreadPool()) {
            var running = Stream.of(stories)
                    .map(story -> CompletableFuture.runAsync(() -> Assertions.assertAll(story), threads))
                    .toList();
            Assertions.assertAll(running.stream().map(story -> (Executable) story::join));
        }
    }
}
