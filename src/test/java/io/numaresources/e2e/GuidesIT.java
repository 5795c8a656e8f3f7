package io.numaresources.e2e;

import static io.numaresources.e2e.CommandLineIT.numa;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The manifests and commands of docs/guides, with one node that has all the hardware that they name. */
class GuidesIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "equipped";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void addNode() {
        Stack.install(LAB);
        LAB.addNode(
                NODE,
                "--full-pcpus-only",
                "--hugepages-1g=8",
                "--devices=intel.com/vf=4,4",
                "--devices=nvidia.com/gpu=4,4",
                "--devices=rdma.io/nic=1,1",
                "--devices=devices.kubevirt.io/kvm=none:1000",
                "--devices=devices.kubevirt.io/tun=none:1000");
        LAB.kubectl("label", "node", NODE, "example.com/pool=telco", "nvidia.com/gpu.present=true");
        Stack.awaitHealthy(LAB, _ -> true);
        LAB.await(
                "the node's devices",
                () -> numa("capacity", "-f", "manifests/guides/gpu.yaml").exitCode() == 0);
    }

    @AfterAll
    static void removeNode() {
        LAB.removeNode(NODE);
    }

    /** The lab has no registry, so its own image stands in. */
    private void apply(String guide) throws IOException {
        String manifest = Files.readString(Path.of("manifests/guides", guide + ".yaml"))
                .replace("registry.k8s.io/pause:3.10", Lab.BUSYBOX);
        LAB.tryKubectl(manifest, "apply", "-n", pods.namespace(), "-f", "-").orFail();
    }

    @Test
    void aTelcoPool() throws IOException {
        assertThat(numa("capacity", "-f", "manifests/guides/telco.yaml").orFail())
                .contains("2 of 2 fit, with room for 0 more");
        apply("telco");

        pods.awaitRunning("du", 2);
        LAB.await(
                "each to show its own zone",
                () -> pods.of("du").stream()
                        .map(pod -> pod.getMetadata().getAnnotations().get(PodMetadata.ZONES_ANNOTATION))
                        .collect(Collectors.toSet())
                        .equals(Set.of("logs=0 du=0", "logs=1 du=1")));
        LAB.kubectl("delete", "statefulset", "du", "-n", pods.namespace());
    }

    @Test
    void aGpuPoolWithGangs() throws IOException {
        apply("gpu");

        pods.awaitRunning("train", 2);
    }

    @Test
    void kubeVirt() throws IOException {
        assertThat(numa("capacity", "-f", "manifests/guides/kubevirt-launcher.yaml")
                        .orFail())
                .contains("1 of 1 fit, with room for 3 more");
        apply("kubevirt-launcher");

        pods.awaitRunning("vm", 1);
    }

    @Test
    void nodeMaintenance() throws IOException {
        apply("maintenance");
        pods.awaitRunning("gateway", 2);
        String node = pods.of("gateway").getFirst().getSpec().getNodeName();

        LAB.await("the budget to allow a drain", () -> numa("can-drain", node).exitCode() == 0);
        try {
            LAB.kubectl("drain", node, "--ignore-daemonsets", "--pod-selector=app=gateway", "--timeout=60s");
            pods.awaitRunning("gateway", 2);
        } finally {
            LAB.kubectl("uncordon", node);
        }
    }

    @Test
    void myPodIsPending() throws IOException {
        apply("pending");

        pods.awaitWaiting("too-wide", "needs 20 CPUs in one zone");
        assertThat(numa("explain", "too-wide", "-n", pods.namespace()).out())
                .contains("Fits with: cpu 16 instead of 20");
    }
}
