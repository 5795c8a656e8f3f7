package io.numaresources.e2e;

import static io.numaresources.e2e.MixedNodes.BEST_EFFORT;
import static io.numaresources.e2e.MixedNodes.GPU;
import static io.numaresources.e2e.MixedNodes.NO_POLICY;
import static io.numaresources.e2e.MixedNodes.RESTRICTED;
import static io.numaresources.e2e.MixedNodes.WHOLE_CORES;
import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static io.numaresources.e2e.Workloads.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Policies, whole cores, memory groups and devices, on real kubelets. */
class MixedNodesIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void addNodes() {
        MixedNodes.add(LAB);
    }

    @AfterAll
    static void removeNodes() {
        MixedNodes.remove(LAB);
    }

    @Test
    void restrictedSpansZonesOnlyForAPodThatNoZoneCouldHold() {
        pods.place("wide", "20", on(RESTRICTED));
        pods.clear();
        pods.place("eight", "8", on(RESTRICTED));
        pods.place("ten", "10", on(RESTRICTED));

        pods.create("narrow", "8", on(RESTRICTED));

        pods.awaitWaiting("narrow", "6 and 6 free");
    }

    @Test
    void aNodeWithoutAPolicyIsTheLastChoiceAndANarrowPlacementTheFirst() {
        pods.place("eight", "8", boundTo(BEST_EFFORT));
        pods.place("ten", "10", boundTo(BEST_EFFORT));
        pods.place("crowd", "14", boundTo("node-0"));
        pods.place("more", "6", boundTo("node-0"));
        FreshLedger.awaitReports(LAB);

        assertThat(pods.place("first", "8", among("node-0", BEST_EFFORT, NO_POLICY)))
                .isEqualTo("node-0");
        pods.clear();
        pods.place("crowd", "14", boundTo("node-0"));
        FreshLedger.awaitReports(LAB);
        assertThat(pods.place("second", "14", among("node-0", NO_POLICY))).isEqualTo("node-0");
        assertThat(pods.place("third", "14", among("node-0", NO_POLICY))).isEqualTo(NO_POLICY);
    }

    @Test
    void memoryDoesNotSpanAZoneThatIsUsedAlone() {
        pods.place("small", "2", on(BEST_EFFORT));
        pods.create("wide", "2 memory=40Gi", on(BEST_EFFORT));
        pods.awaitWaiting("wide", "node (" + BEST_EFFORT + "): ");

        pods.delete("small");

        pods.awaitAdmitted("wide");
    }

    @Test
    void aWholeCoreNodeTakesEvenCountsAndHugePagesWhereTheyAre() {
        pods.create("odd", "3", on(WHOLE_CORES));
        pods.awaitWaiting("odd", "whole cores");

        pods.place("even", "2 hugepages-2Mi=1Gi", on(WHOLE_CORES));
        pods.place("fraction", "500m", on(WHOLE_CORES));
    }

    @Test
    void devicesAndCpusComeFromOneZoneAndReturnWhenAJobEnds() {
        pods.create(
                "job",
                "2 burstable " + GPU + "=4",
                on(RESTRICTED).andThen(running("true")).andThen(spec -> spec.setRestartPolicy("Never")));
        pods.awaitPhase("job", "Succeeded");
        pods.place("gpus", "2 " + GPU + "=2", on(RESTRICTED));
        pods.place("cpus", "14", on(RESTRICTED));

        // One zone has the CPUs left, and the other the GPUs.
        pods.create("both", "4 " + GPU + "=1", on(RESTRICTED));
        pods.awaitWaiting("both", "node (" + RESTRICTED + "): ");
        pods.place("fits", "2 " + GPU + "=1", on(RESTRICTED));

        LAB.numaCluster("device", RESTRICTED, "gpu-0", "unhealthy");
        try {
            pods.forceDelete("gpus");
            pods.awaitAdmitted("both");
        } finally {
            LAB.numaCluster("device", RESTRICTED, "gpu-0", "healthy");
        }
    }

    @Test
    void aPlacementThatARestartWouldPunishIsAvoidedAndCanBeForbidden() {
        pods.place("large", "14", boundTo(WHOLE_CORES));
        pods.place("crowd", "14", boundTo("node-0"));
        pods.place("more", "10", boundTo("node-0"));
        FreshLedger.awaitReports(LAB);

        // Four more CPUs would leave 12 free, fewer than the large pod holds.
        assertThat(pods.place("elsewhere", "4", among(WHOLE_CORES, "node-0"))).isEqualTo("node-0");

        Schedulers.configure(LAB, "{\"restartSafety\":\"Require\"}");
        pods.create("risky", "4", on(WHOLE_CORES));
        pods.awaitWaiting("risky", "restartSafety is Require");
        pods.place("harmless", "2", on(WHOLE_CORES));

        Schedulers.configure(LAB, "{\"restartSafety\":null}");
        pods.awaitAdmitted("risky");
    }

    @Test
    void churnComesThroughTheQuickFaults() {
        new FaultRun(LAB, pods, 1).through(List.of(Fault.LEADER_DELETED, Fault.EXTENDER_KILLED, Fault.EXPORTER_KILLED));
    }

    private static Consumer<PodSpec> among(String... nodes) {
        return spec -> spec.setAffinity(new AffinityBuilder()
                .withNewNodeAffinity()
                .withNewRequiredDuringSchedulingIgnoredDuringExecution()
                .addNewNodeSelectorTerm()
                .addNewMatchExpression()
                .withKey(Workloads.HOSTNAME)
                .withOperator("In")
                .withValues(nodes)
                .endMatchExpression()
                .endNodeSelectorTerm()
                .endRequiredDuringSchedulingIgnoredDuringExecution()
                .endNodeAffinity()
                .build());
    }
}
