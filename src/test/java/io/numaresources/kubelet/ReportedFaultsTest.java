package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.GPU;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.admitted;
import static io.numaresources.kubelet.PodDemands.manifest;
import static io.numaresources.kubelet.PodDemands.pod;
import static io.numaresources.kubelet.PodDemands.rejected;
import static io.numaresources.kubelet.PodDemands.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.Machines;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Situations in which other NUMA schedulers have been reported to disagree with the kubelet. */
class ReportedFaultsTest {

    @Test
    void refusesAPodThatFitsTheNodeButNoZone() {
        Rejected rejected = rejected(node().withFreeCpus(6, 6), pod("cpu=8"));

        assertThat(rejected)
                .isEqualTo(new Rejected(
                        RejectionCause.CPUS,
                        "needs 8 CPUs in one zone; zones have 6 and 6 free",
                        0.25,
                        "TopologyAffinityError"));
    }

    @Test
    void restrictedSpansZonesOnlyForWhatNoZoneCouldEverHold() {
        NodeStateBuilder node = node().policy(Alignment.RESTRICTED);

        assertThat(rejected(node.withFreeCpus(6, 6), pod("cpu=8")).cause()).isEqualTo(RejectionCause.CPUS);
        assertThat(admitted(node.empty(), pod("cpu=20 memory=100Gi")).zones()).isEqualTo(ZoneSet.of(0, 1));
        assertThat(rejected(node.empty(), pod("cpu=20")).message())
                .isEqualTo("needs 20 CPUs in 2 zones and 1Gi of memory in one zone,"
                        + " but the restricted policy wants the same zones for all");
    }

    @ParameterizedTest
    @EnumSource(names = {"BEST_EFFORT", "NONE"})
    void laxPoliciesAdmitAcrossZonesAndSaySo(Alignment policy) {
        Admitted admitted = admitted(node().policy(policy).withFreeCpus(6, 6), pod("cpu=8"));

        assertThat(admitted.zones()).isEqualTo(ZoneSet.of(0, 1));
        assertThat(admitted.aligned()).isFalse();
    }

    @Test
    void memoryMayNotSpanAZoneThatIsUsedAlone() {
        PodDemand pod = pod("cpu=1 memory=85Gi");
        NodeState node =
                running(node().policy(Alignment.BEST_EFFORT).memoryGi(80, 94).empty(), pod);

        Rejected rejected = rejected(node, pod);

        assertThat(rejected.cause()).isEqualTo(RejectionCause.MEMORY_GROUP);
        assertThat(rejected.kubeletReason()).isEqualTo("UnexpectedAdmissionError");
        assertThat(rejected.message()).contains("only the same set of zones", "zones have 80Gi and 9Gi free");
    }

    @Test
    void theSameRuleHoldsBetweenTheContainersOfOnePod() {
        NodeState node = node().policy(Alignment.BEST_EFFORT).empty();

        assertThat(rejected(node, pod("cpu=1", "cpu=1 memory=100Gi")).message())
                .startsWith("container c1 needs 100Gi of memory in 2 zones, but the memory manager");
    }

    @Test
    void aSmallPodKeepsAWideMemoryGroupAlive() {
        NodeState empty = node().policy(Alignment.BEST_EFFORT).empty();
        PodDemand small = pod("cpu=1");
        PodDemand wide = pod("cpu=1 memory=100Gi");
        assertThat(rejected(running(empty, small), wide).cause()).isEqualTo(RejectionCause.MEMORY_GROUP);

        NodeState afterWideHasGone =
                running(running(empty, wide), small).minus(admitted(empty, wide).running());

        assertThat(Machines.memoryGroup(afterWideHasGone, 0)).isEqualTo(ZoneSet.of(0, 1));
        assertThat(admitted(afterWideHasGone, small).aligned()).isFalse();
        assertThat(admitted(empty, small).aligned()).isTrue();
    }

    @Test
    void wholeCoreNodesRejectOddCountsAndSuggestEvenOnes() {
        NodeState node = node().cpuOption("full-pcpus-only").empty();

        assertThat(rejected(node, pod("cpu=1")).message()).endsWith("whole cores of 2; ask for 2");
        assertThat(rejected(node, pod("cpu=3")).message()).endsWith("ask for 2 or 4");
        assertThat(admitted(node, pod("cpu=2")).running().cpus()).isEqualTo(CpuSet.of(0, 1));
        assertThat(admitted(node, pod("cpu=500m")).running().cpus()).isEqualTo(CpuSet.EMPTY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu=4", "sidecar cpu=4"})
    void laterContainersSeeWhatEarlierOnesTook(String first) {
        PodDemand pod = pod(first, "cpu=4");

        assertThat(rejected(node().withFreeCpus(6, 2), pod).message())
                .isEqualTo("container c1 needs 4 CPUs in one zone; zones have 2 and 2 free");
        assertThat(admitted(node().withFreeCpus(4, 4), pod).zones()).isEqualTo(ZoneSet.of(0, 1));
    }

    @Test
    void memoryIsNotAlignedWithoutTheMemoryManager() {
        Admitted admitted = admitted(node().managers(true, false).empty(), pod("cpu=1 memory=100Gi"));

        assertThat(admitted.running()).isEqualTo(new Allocation(CpuSet.of(0), List.of(), List.of()));
    }

    @ParameterizedTest
    @EnumSource(names = {"SINGLE_NUMA_NODE", "RESTRICTED", "BEST_EFFORT"})
    void judgesAMachineOfThirtyFourZones(Alignment policy) {
        NodeState node = node().policy(policy)
                .cores(Arrays.copyOf(new int[] {36, 36}, 34))
                .gpus(0, 2)
                .empty();

        assertThat(admitted(node, pod("cpu=8 " + GPU + "=1")).zones()).isEqualTo(ZoneSet.of(1));
        assertThat(rejected(node, pod("cpu=8 " + GPU + "=3")).cause()).isEqualTo(RejectionCause.DEVICES);
    }

    @Test
    void findsACompromiseAmongThirtyFourZones() {
        int[] gpus = new int[34];
        IntStream.of(2, 10, 18, 26, 33).forEach(zone -> gpus[zone] = 1);
        NodeState node = node().policy(Alignment.BEST_EFFORT)
                .cores(Arrays.copyOf(new int[] {36, 36}, 34))
                .gpus(gpus)
                .empty();

        for (String cpu : List.of("cpu=100", "cpu=500m")) {
            Admitted admitted = admitted(node, pod(cpu + " memory=400Gi " + GPU + "=5"));

            assertThat(admitted.aligned()).isFalse();
            assertThat(admitted.running().memory().getFirst().zones().size()).isEqualTo(7);
        }
    }

    @Test
    void gpusComeFromTheZoneOfTheCpusOnceAWidePodHasGone() {
        NodeState empty = node().policy(Alignment.BEST_EFFORT).gpus(4, 4).empty();
        PodDemand wide = pod("cpu=2 " + GPU + "=8");
        NodeState after = running(empty, wide).minus(admitted(empty, wide).running());

        assertThat(after).isEqualTo(empty);
        assertThat(admitted(after, pod("cpu=4 " + GPU + "=4")).zones()).isEqualTo(ZoneSet.of(0));
    }

    @Test
    void podScopeWantsAllContainersInOneZone() {
        PodDemand pod = pod("cpu=6", "cpu=6");

        assertThat(rejected(node().scope(Scope.POD).withFreeCpus(8, 8), pod).message())
                .isEqualTo("needs 12 CPUs in one zone; zones have 8 and 8 free");
        assertThat(admitted(node().withFreeCpus(8, 8), pod).zones()).isEqualTo(ZoneSet.of(0, 1));
    }

    @Test
    void hugePagesGoToTheZoneThatHasThem() {
        PodDemand pod = pod("cpu=2 hugepages-1Gi=2Gi");

        assertThat(admitted(node().pagesGi(0, 4).empty(), pod).zones()).isEqualTo(ZoneSet.of(1));
        assertThat(rejected(node().pagesGi(1, 1).empty(), pod).message())
                .isEqualTo("needs 2Gi of hugepages-1Gi in one zone; zones have 1Gi and 1Gi free");
    }

    @Test
    void refusesThePodThatWouldCrashAKubeletWithAZoneThatLacksItsPageSize() {
        PodDemand pod = pod("cpu=2 hugepages-1Gi=2Gi");

        assertThat(rejected(node().pagesGi(4).empty(), pod).message()).contains("zone 1 does not support", "crash");
        assertThat(admitted(node().pagesGi(4).managers(true, false).empty(), pod)
                        .zones())
                .isEqualTo(ZoneSet.of(0));
    }

    @Test
    void onlyWholeCpusOfGuaranteedPodsAreTaken() {
        PodDemand burstable = manifest("spec: {containers: [{name: a, resources: {requests: {cpu: 4}}}]}");

        NodeState node = running(running(running(node().empty(), burstable), pod("cpu=1500m")), pod("cpu=2"));

        assertThat(node.freeCpus().size()).isEqualTo(30);
    }

    @Test
    void zoneZeroFillsFirst() {
        NodeState node = node().empty();
        for (int i = 0; i < 6; i++) {
            node = running(node, pod("cpu=4"));
        }

        assertThat(List.of(node.free("cpu", 0), node.free("cpu", 1))).containsExactly(0L, 8L);
    }
}
