package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.scheduling.PodShapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A node is closed until all that runs on it is known, and opens by itself. */
class NewNodeIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "fresh";
    private static final String LATE_NAMESPACE = "static-pods";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeEach
    void install() {
        Stack.install(LAB);
    }

    @AfterEach
    void removeNode() {
        LAB.removeNode(NODE);
        LAB.kubectl("delete", "namespace", LATE_NAMESPACE, "--ignore-not-found", "--wait=false");
    }

    @Test
    void aNodeWaitsForItsReportItsStaticPodsAndItsExporter() throws IOException {
        pods.create("plain", "100m burstable", on(NODE));
        pods.create("hungry", "100m memory=40Gi burstable", on(NODE));
        // Without our image, the node has no exporter yet.
        LAB.numaCluster("add-node", NODE);
        pods.awaitWaiting("plain", "its exporter has not reported yet");

        // Its namespace does not exist, so the kubelet cannot make a mirror pod.
        addStaticPod("100m memory=30Gi burstable");
        LAB.giveImages(NODE);
        pods.awaitWaiting("plain", "the static pod " + LATE_NAMESPACE + "/agent-" + NODE);

        // The kubelet would try the mirror again within a minute, and does so at once when it starts.
        LAB.kubectl("create", "namespace", LATE_NAMESPACE);
        LAB.service(NODE, "kubelet", "restart");
        pods.awaitAdmitted("plain");
        pods.awaitWaiting("hungry", "Insufficient memory");

        pods.place("before-reboot", "10", on(NODE));
        LAB.numaCluster("reboot", NODE);
        pods.place("second", "10", on(NODE));
        pods.create("third", "8", on(NODE));
        pods.awaitWaiting("third", "zones have 4 and 6 free");
    }

    @Test
    void aReportThatStopsCatchingUpClosesTheNode() {
        pods.create("first", "2", on(NODE));
        LAB.addNode(NODE);
        pods.awaitAdmitted("first");
        // A report frozen in the middle of an admission would close the node at once.
        FreshLedger.awaitReports(LAB);
        var exporter = Schedulers.exporterOn(LAB, NODE);

        Schedulers.signal(LAB, exporter, "resource-topology-exporter", "SIGSTOP");
        // With the report frozen, the cache alone knows that two of these fit.
        pods.create("a", "10", on(NODE));
        pods.create("b", "10", on(NODE));
        pods.awaitAdmitted("a");
        pods.awaitAdmitted("b");
        pods.create("c", "7", on(NODE));
        LAB.await(
                "the node to close",
                () -> pods.of("c").stream()
                        .flatMap(pod -> Workloads.whyWaiting(pod).stream())
                        .anyMatch(why -> why.contains("its report does not show") || why.contains("is not Ready")));
        pods.create("small", "100m burstable", on(NODE));
        pods.awaitWaiting("small", "node (" + NODE + "): its ");

        Schedulers.signal(LAB, exporter, "resource-topology-exporter", "SIGCONT");
        assertThat(pods.awaitAdmitted("small")).isEqualTo(NODE);
        pods.awaitWaiting("c", "needs 7 CPUs in one zone");
    }

    private static void addStaticPod(String shape) throws IOException {
        var pod = new PodBuilder()
                .withNewMetadata()
                .withNamespace(LATE_NAMESPACE)
                .withName("agent")
                .endMetadata()
                .withSpec(PodShapes.spec(shape))
                .build();
        Path draft = LAB.state().resolve(NODE + "/agent.json");
        Files.writeString(draft, LAB.client().getKubernetesSerialization().asJson(pod));
        Files.move(draft, draft.resolveSibling("manifests/agent.json"));
    }
}
