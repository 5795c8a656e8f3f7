package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.GI;
import static io.numaresources.kubelet.NodeStateBuilder.GPU;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.admitted;
import static io.numaresources.kubelet.PodDemands.manifest;
import static io.numaresources.kubelet.PodDemands.pod;
import static io.numaresources.kubelet.PodDemands.rejected;
import static io.numaresources.kubelet.PodDemands.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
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

        assertThat(admitted(node, BUDGET).running()).isEqualTo(Allocation.NOTHING);
    }

    @ParameterizedTest
    @CsvSource({"v1.36.3, PodLevelResourceManagers", "v1.36.3, AllAlpha", "v1.37.0, AllBeta"})
    void withItsManagersOnAPodLevelBudgetIsPinnedWhole(String version, String gate) {
        NodeStateBuilder node = node().kubelet(version).scope(Scope.POD).gate(gate, true);

        Allocation held = admitted(node.empty(), BUDGET).running();

        assertThat(held.cpus().size()).isEqualTo(8);
        assertThat(held.memory()).singleElement().returns(GI, Allocation.MemoryBlock::bytes);
        assertThat(rejected(node.withFreeCpus(6, 6), BUDGET).cause()).isEqualTo(RejectionCause.CPUS);
    }

    @Test
    void aGateWhoseDefaultIsUnknownIsTriedBothWays() {
        NodeStateBuilder node = node().kubelet("v1.38.0").scope(Scope.POD);

        assertThat(admitted(node.empty(), BUDGET).caveats()).containsExactly(Admission.SEVERAL_PLACEMENTS);
        assertThat(rejected(node.withFreeCpus(6, 6), BUDGET).message()).contains(Admission.SEVERAL_PLACEMENTS);
        assertThat(admitted(
                                node.gate(KubeletPolicy.POD_LEVEL_RESOURCE_MANAGERS, false)
                                        .withFreeCpus(6, 6),
                                BUDGET)
                        .caveats())
                .isEmpty();
    }

    @Test
    void aKubeletWithPodLevelResourcesOffRejectsThem() {
        assertThat(rejected(
                                node().gate(KubeletPolicy.POD_LEVEL_RESOURCES, false)
                                        .empty(),
                                BUDGET)
                        .kubeletReason())
                .isEqualTo("PodLevelResourcesNotSupported");
    }

    @Test
    void theClassInTheStatusOutweighsTheSpec() {
        PodDemand pod = manifest("""
                spec: {resources: {}, containers: [{name: a, resources: {limits: {cpu: 8, memory: 1Gi}}}]}
                status: {qosClass: BestEffort}
                """);

        assertThat(admitted(node().withFreeCpus(6, 6), pod).running()).isEqualTo(Allocation.NOTHING);
    }
}
