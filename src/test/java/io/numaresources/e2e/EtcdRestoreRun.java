package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.numaresources.scheduling.PodShapes;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Restores etcd from a copy. That silences every watch of the cluster, so no other test can follow it. */
class EtcdRestoreRun {
    private static final Lab LAB = Lab.get();

    /** More writes than the lab makes while the test waits, so that no watch recovers by the revision catching up. */
    private static final int LOST_WRITES = 3_000;

    private final String data = LAB.state().resolve("control/etcd").toString();
    private final String backup = data + "-backup";

    @Test
    void everyRoleNoticesAndPodsArePlacedByWhatTheNodesNowHold() {
        Stack.install(LAB);
        place("kept", "10", "node-0");
        LAB.service("control", "etcd", "stop");
        run("cp", "-a", data, backup);
        LAB.service("control", "etcd", "start");
        awaitApiServer();
        IntStream.range(0, LOST_WRITES).parallel().forEach(EtcdRestoreRun::write);
        place("lost", "14", "node-0");
        place("lost-too", "14", "node-1");
        Stack.awaitCalm(LAB);
        Map<String, Integer> before = restarts();

        restore();

        Instant back = Instant.now();
        LAB.await("every container of ours to start anew", () -> {
            Map<String, Integer> now = restarts();
            return before.keySet().stream().allMatch(name -> now.getOrDefault(name, 0) > before.get(name));
        });
        System.out.printf(
                "    all restarted after %d s%n",
                Duration.between(back, Instant.now()).toSeconds());
        place("next", "12", "node-0");
        System.out.printf(
                "    a pod runs after %d s%n",
                Duration.between(back, Instant.now()).toSeconds());
        create("too-big", "6", "node-0");
        LAB.await(
                "too-big to wait for room",
                () -> Workloads.whyWaiting(pod("too-big").require()).orElse("").contains("zones have 4 and 4 free"));
        assertThat(pod("lost").get()).isNull();
        Schedulers.configure(LAB, "{\"probeDeadline\": \"31s\"}");
        Stack.awaitCalm(LAB);
    }

    /** Kubernetes' own programs are restarted, as its manual asks. That restarts no container. */
    private void restore() {
        LAB.service("control", "kube-apiserver", "stop");
        LAB.service("control", "etcd", "stop");
        run("mv", data, data + "-lost");
        run("mv", backup, data);
        LAB.service("control", "etcd", "start");
        LAB.service("control", "kube-apiserver", "start");
        awaitApiServer();
        List.of("kube-controller-manager", "kube-scheduler").forEach(name -> LAB.service("control", name, "restart"));
        List.of("node-0", "node-1").forEach(node -> LAB.service(node, "kubelet", "restart"));
    }

    private static void awaitApiServer() {
        LAB.await(
                "the API server",
                () -> LAB.tryKubectl("", "get", "--raw", "/readyz").exitCode() == 0);
    }

    private static Map<String, Integer> restarts() {
        var counts = new HashMap<String, Integer>();
        for (Pod pod : LAB.client().pods().inNamespace(Stack.NAMESPACE).list().getItems()) {
            for (ContainerStatus status : pod.getStatus().getContainerStatuses()) {
                counts.put(pod.getMetadata().getName() + "/" + status.getName(), status.getRestartCount());
            }
        }
        return counts;
    }

    private static void write(int number) {
        LAB.client()
                .configMaps()
                .inNamespace("default")
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName("lost-" + number)
                        .endMetadata()
                        .build())
                .create();
    }

    private static void place(String name, String shape, String node) {
        create(name, shape, node);
        Pod pod = LAB.awaitValue(
                name + " to start",
                pod(name)::get,
                found -> !"Pending".equals(found.getStatus().getPhase()));
        assertThat(pod.getStatus().getPhase()).as(pod.getStatus().getMessage()).isEqualTo("Running");
    }

    private static void create(String name, String shape, String node) {
        PodSpec spec = PodShapes.spec(shape);
        on(node).accept(spec);
        LAB.client()
                .pods()
                .inNamespace("default")
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .withSpec(spec)
                        .build())
                .create();
    }

    private static PodResource pod(String name) {
        return LAB.client().pods().inNamespace("default").withName(name);
    }

    private static void run(String... command) {
        Command.run(List.of(command), "").orFail();
    }
}
