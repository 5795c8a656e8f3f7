package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.AffinityBuilder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Placement on the two default nodes, whose zones have 14 and 16 CPUs. */
class PlacementIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @Test
    void aDeploymentThatFitsNoZoneHasOnePendingPodUntilANeighbourGoes() {
        pods.place("eight", "8", boundTo("node-0"));
        pods.place("ten", "10", boundTo("node-0"));

        pods.deploy("big", "8", on("node-0"));

        pods.awaitWaiting("big", "needs 8 CPUs in one zone; zones have 6 and 6 free");
        pods.place("small", "2", on("node-0"));
        assertThat(pods.of("big"))
                .singleElement()
                .satisfies(pod -> assertThat(pod.getSpec().getNodeName()).isNull());

        pods.delete("ten");
        pods.awaitPhase("big", "Running");
        assertThat(pods.of("big")).hasSize(1);
    }

    @Test
    void fourteenPodsAtOnceFillBothNodes() {
        AtOnce.forEach(IntStream.range(0, 14).boxed().toList(), i -> pods.create("p" + i, "4"));

        IntStream.range(0, 14).forEach(i -> pods.awaitPhase("p" + i, "Running"));
        pods.create("one-more", "4");
        pods.awaitWaiting("one-more", "0/2 nodes are available");
    }

    @Test
    void preferredAntiAffinityOutweighsAHoleThatFitsExactly() {
        pods.place("filler", "12", boundTo("node-0"));
        pods.place("rival", "100m burstable", boundTo("node-0"));
        FreshLedger.awaitReports(LAB);
        assertThat(pods.place("indifferent", "1", _ -> {})).isEqualTo("node-0");
        String node = pods.place(
                "shy",
                "1",
                spec -> spec.setAffinity(new AffinityBuilder()
                        .withNewPodAntiAffinity()
                        .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                        .withWeight(1)
                        .withNewPodAffinityTerm()
                        .withTopologyKey(Workloads.HOSTNAME)
                        .withNewLabelSelector()
                        .addToMatchLabels("app", "rival")
                        .endLabelSelector()
                        .endPodAffinityTerm()
                        .endPreferredDuringSchedulingIgnoredDuringExecution()
                        .endPodAntiAffinity()
                        .build()));

        assertThat(node).isEqualTo("node-1");
    }
}
