package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.GI;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.admitted;
import static io.numaresources.kubelet.PodDemands.manifest;
import static io.numaresources.kubelet.PodDemands.pod;
import static io.numaresources.kubelet.PodDemands.rejected;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the model does not follow is judged harshly, and named. */
class UnmodelledTest {

    @Test
    void anUnknownTopologyOptionMayChooseAnyZone() {
        NodeStateBuilder node = node().topologyOption("spread");

        assertThat(admitted(node.empty(), pod("cpu=4")).caveats())
                .containsExactly("the policy option spread is not modelled", Admission.SEVERAL_PLACEMENTS);
        assertThat(admitted(node().withFreeCpus(16, 2), pod("init cpu=2", "cpu=8"))
                        .caveats())
                .isEmpty();
        assertThat(rejected(node.withFreeCpus(16, 2), pod("init cpu=2", "cpu=8"))
                        .message())
                .contains("the policy option spread is not modelled");
    }

    @Test
    void underAnUnknownOptionAPodMustFitOneZone() {
        Rejected rejected = rejected(
                node().policy(Alignment.BEST_EFFORT).cpuOption("align-by-rack").withFreeCpus(6, 6), pod("cpu=8"));

        assertThat(rejected.cause()).isEqualTo(RejectionCause.UNMODELLED);
        assertThat(rejected.message())
                .isEqualTo("needs 8 CPUs in one zone; zones have 6 and 6 free"
                        + " (the policy option align-by-rack is not modelled)");
    }

    @Test
    void anOptionThatOnlyPicksOtherCpusLeavesTheVerdict() {
        NodeState node = node().policy(Alignment.RESTRICTED)
                .cpuOption("prefer-align-cpus-by-uncorecache")
                .empty();

        assertThat(admitted(node, pod("cpu=20 memory=100Gi")).caveats())
                .containsExactly("the policy option prefer-align-cpus-by-uncorecache is not modelled");
    }

    @Test
    void optionsWithNoBearingOnAdmissionAreNotNamed() {
        NodeState node = node().cpuOption("strict-cpu-reservation")
                .topologyOption("max-allowable-numa-nodes")
                .empty();

        assertThat(admitted(node, pod("cpu=4")).caveats()).isEmpty();
    }

    @Test
    void anUnknownPolicyIsJudgedAsSingleNumaNodeAtBothScopes() {
        NodeStateBuilder node = node().policy(Alignment.UNKNOWN);

        assertThat(admitted(node.empty(), pod("cpu=4")).caveats()).containsExactly("the topology policy is unknown");
        assertThat(rejected(node.withFreeCpus(8, 8), pod("cpu=6", "cpu=6")).message())
                .endsWith("(the topology policy is unknown)");
        assertThat(rejected(node.withFreeCpus(2, 16), pod("init cpu=2", "cpu=8"))
                        .cause())
                .isEqualTo(RejectionCause.UNMODELLED);
    }

    @Test
    void claimsAreNamed() {
        PodDemand pod = manifest("""
                spec:
                  resourceClaims: [{name: gpu, resourceClaimName: gpu}]
                  containers: [{name: a, resources: {limits: {cpu: 8, memory: 1Gi}}}]
                """);

        assertThat(admitted(node().empty(), pod).caveats()).containsExactly(PodDemand.DRA_CLAIMS);
        assertThat(rejected(node().withFreeCpus(6, 6), pod).message()).contains(PodDemand.DRA_CLAIMS);
    }

    @Test
    void aResizeCountsAtItsLargerSize() {
        PodDemand pod = manifest("""
                spec: {containers: [{name: a, resources: {requests: {cpu: 1, memory: 4Gi}}}]}
                status: {containerStatuses: [{name: a, allocatedResources: {cpu: 3, memory: 1Gi}}]}
                """);

        assertThat(pod.requests()).containsEntry("cpu", 3000L).containsEntry("memory", 4 * GI);
        assertThat(pod.unmodelled()).containsExactly(PodDemand.RESIZE);
    }

    @ParameterizedTest
    @CsvSource({"Infeasible, 2, 2000", "Deferred, 2, 28000", "Infeasible, 1, 2000"})
    void aResizeCountsUnlessTheKubeletCallsItInfeasible(String reason, int generation, long millicores) {
        PodDemand pod = manifest("""
                metadata: {generation: 2}
                spec: {containers: [{name: a, resources: {limits: {cpu: 28, memory: 1Gi}}}]}
                status:
                  conditions: [{type: PodResizePending, status: "True", reason: %s, observedGeneration: %d}]
                  containerStatuses: [{name: a, allocatedResources: {cpu: 2, memory: 1Gi}}]
                """.formatted(reason, generation));

        assertThat(pod.requests()).containsEntry("cpu", millicores);
        assertThat(pod.whole().exclusiveCpus()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allocatedResources: {memory: 1Gi}", "started: true"})
    void aRequestThatAnInfeasibleResizeAddedTakesNoRoom(String status) {
        PodDemand pod = manifest("""
                spec: {containers: [{name: a, resources: {requests: {cpu: 1000, memory: 1Gi}}}]}
                status:
                  conditions: [{type: PodResizePending, status: "True", reason: Infeasible}]
                  containerStatuses: [{name: a, %s}]
                """.formatted(status));

        assertThat(pod.requests().getOrDefault("cpu", 0L)).isZero();
    }

    @Test
    void givesUpOnMoreOutcomesThanItCanCheck() {
        NodeState node = node().topologyOption("spread").cores(8, 8, 8, 8).empty();

        Rejected rejected = rejected(node, pod(Collections.nCopies(8, "cpu=1").toArray(String[]::new)));

        assertThat(rejected.cause()).isEqualTo(RejectionCause.UNMODELLED);
        assertThat(rejected.message()).contains("too many ways");
    }
}
