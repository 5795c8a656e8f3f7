package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.model.machine.CpuSet;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a tenant's pods can do to a node whose zones have 14 and 16 CPUs. */
class TenantPodsIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "node-0";
    private static final int MOST_TRIES = 6;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @Test
    void cpusThatInitContainersKeepBecauseANeighbourEndedBetweenThemAreCountedExactly() throws IOException {
        pods.place("leaves-2-in-zone-0", "12", boundTo(NODE));
        int held = 0;
        // The neighbour ends a second or two after its deletion, and the admission has to span that moment.
        for (int attempt = 1; held <= 3; attempt++) {
            assertThat(attempt)
                    .as("tries to end the neighbour during the admission")
                    .isLessThanOrEqualTo(MOST_TRIES);
            pods.of("slow").forEach(_ -> pods.forceDelete("slow"));
            pods.place("neighbour", "13", boundTo(NODE));
            pods.awaitPhase("neighbour", "Running");
            pods.delete("neighbour");
            pods.place(
                    "slow",
                    "3 init + ".repeat(150 * attempt) + "2",
                    boundTo(NODE).andThen(TenantPodsIT::neverStarting));
            LAB.await("the neighbour to go", () -> pods.of("neighbour").isEmpty());
            held = cpusInCheckpoint("slow");
        }

        // Its request leaves enough in total, so only the zones can hold this one back.
        pods.create("one-too-large", Integer.toString(17 - held), on(NODE));
        // The message keeps the numbers of the first try, when the exporter may have had only an upper bound.
        // That this pod waits and the next one runs is what shows the count to be exact.
        pods.awaitWaiting("one-too-large", "needs " + (17 - held) + " CPUs in one zone");
        pods.place("fits-exactly", Integer.toString(16 - held), on(NODE));
    }

    @Test
    void aResizeThatTheKubeletCallsInfeasibleTakesNoRoom() {
        pods.place("grower", "2", on(NODE));
        pods.awaitPhase("grower", "Running");

        pods.resize("grower", 28);
        LAB.await(
                "the kubelet's answer",
                () -> Workloads.hasResizePending(pods.of("grower").getFirst(), "Infeasible"));

        pods.place("large", "16", on(NODE));
    }

    @Test
    void podsOfAnyShapeThatTheApiServerAcceptsAreCountedAndLeaveTheNodeOpen() {
        pods.place("huge-amount", "8 ephemeral-storage=1e102", boundTo(NODE));
        pods.place(
                "long-name",
                "10",
                boundTo(NODE)
                        .andThen(spec -> spec.getContainers()
                                .getFirst()
                                .setEnv(List.of(new EnvVar("X".repeat(60_000), "", null)))));
        LAB.tryKubectl(
                        """
                {"apiVersion": "v1", "kind": "Pod",
                 "metadata": {"name": "deep", "managedFields": [{"manager": "tenant", "operation": "Update", "apiVersion": "v1",
                   "fieldsType": "FieldsV1", "fieldsV1": %s}]},
                 "spec": {"nodeName": "%s", "containers": [{"name": "c", "image": "%s"}]}}
                """.formatted("{\"f:a\":".repeat(2_000) + "{}" + "}".repeat(2_000), NODE, Lab.BUSYBOX),
                        "create",
                        "-n",
                        pods.namespace(),
                        "-f",
                        "-")
                .orFail();

        pods.create("too-large", "8", on(NODE));
        pods.awaitWaiting("too-large", "zones have 6 and 6 free");
        pods.place("fits", "6 ephemeral-storage=1Mi", on(NODE));
        Stack.awaitCalm(LAB);
    }

    @Test
    void rejectedPodsThatWeNeverBoundHoldNoneOfOursBack() {
        pods.place("eight", "8", boundTo(NODE));
        pods.place("ten", "10", boundTo(NODE));
        for (int i = 0; i < 6; i++) {
            pods.create("direct-" + i, "8", spec -> spec.setNodeName(NODE));
            pods.awaitPhase("direct-" + i, "Failed");
        }

        pods.forceDelete("ten");

        pods.place("ours", "8", on(NODE));
    }

    @Test
    void aPodWithPodLevelResourcesNeedsNoZone() {
        pods.place("eight", "8", boundTo(NODE));
        pods.place("ten", "10", boundTo(NODE));
        Consumer<PodSpec> budget = spec -> spec.setResources(
                new ResourceRequirements(null, Map.of("cpu", new Quantity("10"), "memory", new Quantity("1Gi")), null));

        pods.place("budget", "10", on(NODE).andThen(budget));
    }

    /** Saves running hundreds of containers: the pod is admitted, and then waits for an image. */
    private static void neverStarting(PodSpec spec) {
        spec.getInitContainers().getFirst().setImage("localhost/absent:lab");
        spec.getInitContainers().getFirst().setImagePullPolicy("Never");
    }

    private int cpusInCheckpoint(String pod) throws IOException {
        return new ObjectMapper()
                .readTree(LAB.state()
                        .resolve(NODE + "/var/lib/kubelet/cpu_manager_state")
                        .toFile())
                .at("/entries/" + pods.of(pod).getFirst().getMetadata().getUid())
                .valueStream()
                .map(cpus -> CpuSet.parse(cpus.asText()))
                .reduce(CpuSet.EMPTY, CpuSet::plus)
                .size();
    }
}
