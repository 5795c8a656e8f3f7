package io.numaresources.admission;

import static io.numaresources.admission.TestNode.GI;
import static io.numaresources.admission.TestNode.GPU;
import static io.numaresources.admission.TestNode.node;
import static io.numaresources.admission.TestPods.admitted;
import static io.numaresources.admission.TestPods.manifest;
import static io.numaresources.admission.TestPods.pod;
import static io.numaresources.admission.TestPods.refused;
import static io.numaresources.admission.TestPods.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.topology.Holding;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kubelet's version and feature gates as inputs of the model. The recordings hold the rules themselves. */
class KubeletReleaseTest {
    private static final PodDemand BUDGET =
            manifest("spec: {resources: {limits: {cpu: 8, memory: 1Gi}}, containers: [{name: a}]}");

    @ParameterizedTest
    @CsvSource({"v1.34.9, true", "v1.35.6+k3s1, false", "v1.36.3, false", "v1.41.0, false", "unreadable, false"})
    void aPodThatOnlyTheOldDeviceHintsAdmitWaitsUnlessTheVersionRulesOutTheNew(String version, boolean admitted) {
        NodeState node = running(
                node().kubelet(version).policy(Alignment.BEST_EFFORT).gpus(2, 0).empty(), pod("cpu=2 memory=62Gi"));

        assertThat(Admission.admit(node, pod("cpu=2 memory=4Gi " + GPU + "=1")) instanceof Verdict.Admitted)
                .isEqualTo(admitted);
    }

    @Test
    void whereTheCandidateRulesAgreeThePlacementIsExact() {
        assertThat(admitted(node().kubelet("v1.35.0").gpus(0, 2).empty(), pod("cpu=2 " + GPU + "=1"))
                        .caveats())
                .isEmpty();
    }

    @Test
    void aPodLevelBudgetIsNotAlignedByDefault() {
        NodeState node = node().kubelet("v1.36.3").scope(Scope.POD).withFreeCpus(6, 6);

        assertThat(admitted(node, BUDGET).running()).isEqualTo(Holding.NOTHING);
    }

    @ParameterizedTest
    @CsvSource({"v1.36.3, PodLevelResourceManagers", "v1.36.3, AllAlpha", "v1.37.0, AllBeta"})
    void withItsManagersOnAPodLevelBudgetIsPinnedWhole(String version, String gate) {
        TestNode node = node().kubelet(version).scope(Scope.POD).gate(gate, true);

        Holding held = admitted(node.empty(), BUDGET).running();

        assertThat(held.cpus().size()).isEqualTo(8);
        assertThat(held.memory()).singleElement().returns(GI, Holding.MemoryBlock::bytes);
        assertThat(refused(node.withFreeCpus(6, 6), BUDGET).cause()).isEqualTo(Cause.CPUS);
    }

    @Test
    void aGateWhoseDefaultIsUnknownIsTriedBothWays() {
        TestNode node = node().kubelet("v1.38.0").scope(Scope.POD);

        assertThat(admitted(node.empty(), BUDGET).caveats()).containsExactly(Admission.SEVERAL_PLACEMENTS);
        assertThat(refused(node.withFreeCpus(6, 6), BUDGET).message()).contains(Admission.SEVERAL_PLACEMENTS);
        assertThat(admitted(
                                node.gate(KubeletPolicy.POD_LEVEL_RESOURCE_MANAGERS, false)
                                        .withFreeCpus(6, 6),
                                BUDGET)
                        .caveats())
                .isEmpty();
    }

    @Test
    void aKubeletWithPodLevelResourcesOffRejectsThem() {
        assertThat(refused(node().gate(KubeletPolicy.POD_LEVEL_RESOURCES, false).empty(), BUDGET)
                        .kubeletReason())
                .isEqualTo("PodLevelResourcesNotSupported");
    }

    @Test
    void theClassInTheStatusOutweighsTheSpec() {
        PodDemand pod = manifest("""
                spec: {resources: {}, containers: [{name: a, resources: {limits: {cpu: 8, memory: 1Gi}}}]}
                status: {qosClass: BestEffort}
                """);

        assertThat(admitted(node().withFreeCpus(6, 6), pod).running()).isEqualTo(Holding.NOTHING);
    }
}
