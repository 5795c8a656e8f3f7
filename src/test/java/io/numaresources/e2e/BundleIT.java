package io.numaresources.e2e;

import static io.numaresources.health.Conditions.AVAILABLE;
import static io.numaresources.health.Conditions.DEGRADED;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.Names;
import io.numaresources.operator.cluster.TopologyCrd;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One story, since installing takes a while: leave one installation, move in on OpenShift from the bundle, leave. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BundleIT {
    private static final Lab LAB = Lab.get();
    private static final String NAMESPACE = "openshift-numaresources";
    private static final String FILES = "src/test/resources/install/";
    private static final String TOPOLOGY_CRD = "crd/" + TopologyCrd.NAME;
    private static final String ENFORCE = "pod-security.kubernetes.io/enforce=";
    private static final BundleInstall BUNDLE = new BundleInstall(NAMESPACE);

    private static String topologyCrd;
    private static String workload;

    @Test
    @Order(1)
    void removingTheOperatorBeforeItsResourcesLeavesWorkloadsAndGetsStuckOnNothing() {
        Stack.install(LAB);
        LAB.kubectl("apply", "-f", FILES + "guide-workload.yaml");
        workload = runningWorkload().getMetadata().getUid();
        // From here on the CRD is somebody else's, and differs from ours.
        LAB.kubectl(
                "patch", TOPOLOGY_CRD, "--type=merge", "-p", "{\"spec\": {\"names\": {\"categories\": [\"theirs\"]}}}");

        LAB.kubectl("delete", "-n", Stack.NAMESPACE, "deployment/" + Stack.OPERATOR, "--cascade=foreground");
        topologyCrd = topologyCrdVersion();
        LAB.kubectl("delete", "-f", "manifests/quickstart.yaml", "--timeout=60s");
        Stack.awaitNothingOfOurs(LAB, Stack.NAMESPACE);
        LAB.kubectl("delete", "-k", "operator", "--ignore-not-found", "--timeout=120s");

        assertThat(topologyCrdVersion()).isEqualTo(topologyCrd);
        assertThat(runningWorkload().getMetadata().getUid()).isEqualTo(workload);
    }

    @Test
    @Order(2)
    void wherePodSecurityRejectsTheExporterStatusGivesTheLabel() {
        LAB.kubectl("apply", "-f", FILES + "openshift-apis.yaml");
        LAB.loadImage(schedulerWithAssignedUid());
        LAB.kubectl("label", "nodes", "--all", "node-role.kubernetes.io/worker=");
        LAB.kubectl("create", "namespace", NAMESPACE);
        LAB.kubectl("apply", "-f", FILES + "earlier-operator.yaml");
        // Its reports have no owner, and OpenShift lets only those who may delete an object give it one.
        LAB.kubectl(
                "patch",
                "noderesourcetopology/node-0",
                "--type=merge",
                "-p",
                "{\"metadata\": {\"ownerReferences\": null}, \"attributes\": null}");
        LAB.await(
                "the earlier operator's pods",
                () -> pods().stream()
                                .filter(pod -> LAB.client().resource(pod).isReady())
                                .count()
                        == 4);
        LAB.kubectl("label", "namespace", NAMESPACE, ENFORCE + "restricted");

        LAB.apply(BUNDLE.definitions());
        LAB.apply(BUNDLE.operator());
        Stack.awaitOperator(LAB, NAMESPACE);
        LAB.kubectl("apply", "-f", FILES + "openshift-guide.yaml");

        assertThat(LAB.awaitCondition(NUMAResourcesOperator.class, DEGRADED, "True", "PodSecurityViolation")
                        .getMessage())
                .contains("kubectl label namespace " + NAMESPACE + " " + ENFORCE + "privileged");
    }

    @Test
    @Order(3)
    void theGuidesResourcesGiveTheGuidesNamesAndReplaceWhatTheEarlierOperatorLeft() {
        LAB.kubectl("label", "namespace", NAMESPACE, ENFORCE + "privileged", "--overwrite");
        LAB.awaitCondition(NUMAResourcesOperator.class, AVAILABLE, "True");
        LAB.awaitCondition(NUMAResourcesOperator.class, DEGRADED, "False", DEGRADED);
        Stack.awaitScheduler(LAB);
        LAB.await(
                "the earlier operator's pods to go",
                () -> pods().stream()
                        .noneMatch(pod -> pod.getSpec()
                                .getContainers()
                                .getFirst()
                                .getImage()
                                .equals(Lab.BUSYBOX)));

        assertThat(field("numaressched/numaresourcesscheduler", "{.status.schedulerName} {.status.deployment.name}"))
                .isEqualTo("topo-aware-scheduler secondary-scheduler");
        assertThat(
                        field(
                                "numaresop/numaresourcesoperator",
                                "{.status.daemonsets[*].name} {.status.nodeGroups[*].selector} {.status.machineconfigpools[*].config.podsFingerprinting} {.status.machineconfigpools[*].conditions[*].type}"))
                .isEqualTo("numaresourcesoperator-worker worker Enabled Updated");
        assertThat(Stack.pods(LAB, NAMESPACE, "name=resource-topology"))
                .hasSize(2)
                .allSatisfy(pod -> {
                    assertThat(pod.getSpec().getContainers()).singleElement().satisfies(container -> {
                        assertThat(container.getName()).isEqualTo(Names.EXPORTER_CONTAINER);
                        assertThat(container
                                        .getSecurityContext()
                                        .getSeLinuxOptions()
                                        .getType())
                                .isEqualTo("container_device_plugin_t");
                    });
                });
        assertThat(field("securitycontextconstraints/resource-topology-exporter-v2", "{.users[*]}"))
                .isEqualTo("system:serviceaccount:" + NAMESPACE + ":rte");
        assertThat(field("noderesourcetopology/node-0", "{.attributes[*].name}"))
                .contains("topologyManagerPolicy");
        assertThat(field("servicemonitor/numaresources", "{.spec.endpoints[0].scheme}"))
                .isEqualTo("https");
        assertThat(runningWorkload().getMetadata().getUid()).isEqualTo(workload);
    }

    @Test
    @Order(4)
    void theGuidesWorkloadIsPlaced() {
        LAB.kubectl("delete", "pods", "-n", "default", "-l", "app=numa-deployment-1");

        Pod pod = runningWorkload();

        assertThat(pod.getMetadata().getUid()).isNotEqualTo(workload);
        assertThat(pod.getStatus().getQosClass()).isEqualTo("Guaranteed");
        workload = pod.getMetadata().getUid();
    }

    @Test
    @Order(5)
    void aPausedPoolIsReported() {
        LAB.kubectl("patch", "machineconfigpool/worker", "--type=merge", "-p", "{\"spec\": {\"paused\": true}}");

        assertThat(LAB.awaitCondition(NUMAResourcesOperator.class, "MachineConfigPoolPaused", "True")
                        .getMessage())
                .contains("worker");
    }

    @Test
    @Order(6)
    void everyServerFollowsTheClustersTlsProfile() {
        assertThat(servers("-tls1_2")).as("under the default profile").hasSize(7);

        LAB.apply("""
            apiVersion: config.openshift.io/v1
            kind: APIServer
            metadata: {name: cluster}
            spec: {tlsSecurityProfile: {type: Modern}}
            """);

        LAB.awaitSparingly(
                "every server to refuse TLS 1.2", () -> servers("-tls1_2").isEmpty());
        Stack.awaitScheduler(LAB);
        LAB.awaitCondition(NUMAResourcesOperator.class, AVAILABLE, "True");
        assertThat(servers("-tls1_3")).hasSize(7);
        assertThat(pods())
                .allSatisfy(pod -> assertThat(pod.getMetadata().getAnnotations())
                        .containsKey("target.workload.openshift.io/management"));
    }

    @Test
    @Order(7)
    void removingTheResourcesBeforeTheOperatorLeavesWorkloadsAndTheTopologyCrd() {
        LAB.kubectl("delete", "-f", FILES + "openshift-guide.yaml", "--timeout=60s");
        Stack.awaitNothingOfOurs(LAB, NAMESPACE);
        LAB.delete(BUNDLE.operator());
        LAB.delete(BUNDLE.definitions());

        assertThat(topologyCrdVersion()).isEqualTo(topologyCrd);
        assertThat(runningWorkload().getMetadata().getUid()).isEqualTo(workload);
    }

    @AfterAll
    static void leaveNothing() {
        LAB.kubectl("delete", "-f", FILES + "guide-workload.yaml", "--ignore-not-found");
        LAB.delete(BUNDLE.operator());
        LAB.delete(BUNDLE.definitions());
        LAB.kubectl("delete", "namespace", NAMESPACE, "--ignore-not-found");
        LAB.kubectl("delete", "-f", FILES + "openshift-apis.yaml", "--ignore-not-found");
        LAB.kubectl("label", "nodes", "--all", "node-role.kubernetes.io/worker-");
        LAB.kubectl("delete", "noderesourcetopologies", "--all");
        LAB.kubectl("patch", TOPOLOGY_CRD, "--type=merge", "-p", "{\"spec\": {\"names\": {\"categories\": null}}}");
    }

    /** OpenShift would assign the UID. Nothing here does, so the image carries one such as it gives. */
    private static Path schedulerWithAssignedUid() {
        Path archive = LAB.state().resolve("openshift-scheduler.tar");
        String script = """
                hack/scheduler-image "$1" registry.example.com/scheduler:v1.34.3 "$K8S_BIN/kube-scheduler" \\
                  --config.user=1000680000:0
                """;
        Command.run(List.of("sh", "-c", script, "sh", archive.toString()), "").orFail();
        return archive;
    }

    /** The addresses of the metrics and of kube-scheduler that complete a handshake in this version. */
    private static List<String> servers(String version) {
        return pods().stream()
                .filter(ClusterState::works)
                .flatMap(pod -> pod.getSpec().getContainers().stream()
                        .flatMap(container -> container.getPorts().stream())
                        .filter(port -> !port.getName().equals("health"))
                        .map(port -> pod.getStatus().getPodIP() + ":" + port.getContainerPort()))
                .filter(address ->
                        Command.run(List.of("timeout", "5", "openssl", "s_client", version, "-connect", address), "")
                                        .exitCode()
                                == 0)
                .toList();
    }

    private static Pod runningWorkload() {
        return LAB.awaitValue(
                        "the workload",
                        () -> Stack.pods(LAB, "default", "app=numa-deployment-1"),
                        pods -> pods.size() == 1
                                && LAB.client().resource(pods.getFirst()).isReady())
                .getFirst();
    }

    private static String topologyCrdVersion() {
        return field(TOPOLOGY_CRD, "{.metadata.uid} {.metadata.resourceVersion} {.spec.names.categories}");
    }

    private static List<Pod> pods() {
        return LAB.client().pods().inNamespace(NAMESPACE).list().getItems();
    }

    private static String field(String object, String jsonPath) {
        return LAB.kubectl("get", "-n", NAMESPACE, object, "-o", "jsonpath=" + jsonPath);
    }
}
