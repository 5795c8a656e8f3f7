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

import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.Machines;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AdmissionTest {

    @Test
    void anInitContainerKeepsItsCpusAndDevicesButNotItsMemory() {
        Admitted pod =
                admitted(node().gpus(4, 4).empty(), pod("init cpu=16 memory=8Gi " + GPU + "=3", "cpu=2 " + GPU + "=1"));

        assertThat(pod.running().cpus().size()).isEqualTo(16);
        assertThat(pod.listed().cpus().size()).isEqualTo(2);
        assertThat(pod.running().devices()).containsExactly(new Devices(GPU, ZoneSet.of(0), 3));
        assertThat(pod.listed().devices()).containsExactly(new Devices(GPU, ZoneSet.of(0), 1));
        assertThat(pod.starting().memory()).extracting(MemoryBlock::bytes).containsExactly(7 * GI, GI);
        assertThat(pod.running().memory()).extracting(MemoryBlock::bytes).containsExactly(GI);
    }

    @Test
    void aSmallInitContainerTiesThePodToItsZone() {
        assertThat(rejected(node().withFreeCpus(2, 16), pod("init cpu=2", "cpu=8"))
                        .message())
                .isEqualTo("container c1 needs 8 CPUs in one zone, where the pod's init containers ran;"
                        + " zones have 2 and 16 free");
    }

    @Test
    void namesEveryResourceWhenEachFitsSomewhereElse() {
        Rejected rejected = rejected(node().gpus(0, 4).withFreeCpus(10, 2), pod("cpu=8 " + GPU + "=1"));

        assertThat(rejected.cause()).isEqualTo(RejectionCause.SCATTERED);
        assertThat(rejected.message())
                .isEqualTo("needs 1 example.com/gpu, 8 CPUs and 1Gi of memory in the same zone;"
                        + " free by zone: example.com/gpu 0 and 4; cpu 10 and 2; memory 64Gi and 64Gi");
    }

    @Test
    void alignsDevicesOfPodsOfAnyClass() {
        PodDemand bestEffort = manifest("spec: {containers: [{name: a, resources: {limits: {example.com/gpu: 3}}}]}");

        assertThat(rejected(node().gpus(2, 2).empty(), bestEffort).cause()).isEqualTo(RejectionCause.DEVICES);
    }

    @Test
    void resourcesOfNoZoneDoNotConstrainThePod() {
        NodeState node = node().devices(new Devices(GPU, ZoneSet.NONE, 2)).withFreeCpus(0, 4);

        assertThat(admitted(node, pod("cpu=4 example.com/licence=9 " + GPU + "=2"))
                        .zones())
                .isEqualTo(ZoneSet.of(1));
        assertThat(rejected(node, pod("cpu=4 " + GPU + "=3")).message())
                .isEqualTo("needs 3 example.com/gpu; the node has 2 free");
    }

    @Test
    void unhealthyDevicesStillSayHowFewZonesOughtToDo() {
        Machine machine = node().policy(Alignment.RESTRICTED)
                .managers(false, false)
                .gpus(3, 3)
                .machine();
        PodDemand pod = pod("cpu=1 " + GPU + "=4");
        var located = new UnhealthyDevices(List.of(new Devices(GPU, ZoneSet.of(0), 1)), Map.of());
        var counted = UnhealthyDevices.missingFrom(machine, Map.of(GPU, 7L));

        assertThat(admitted(NodeState.of(machine, List.of()), pod).zones()).isEqualTo(ZoneSet.of(0, 1));
        assertThat(rejected(NodeState.of(machine, located, List.of()), pod).cause())
                .isEqualTo(RejectionCause.DEVICES);
        assertThat(rejected(NodeState.of(machine, counted, List.of()), pod).cause())
                .isEqualTo(RejectionCause.DEVICES);
    }

    @Test
    void saysWhenTheKubeletPicksDevicesByChance() {
        PodDemand pod = pod("cpu=1 " + GPU + "=1");

        assertThat(admitted(node().policy(Alignment.NONE).gpus(2, 2).empty(), pod)
                        .caveats())
                .containsExactly(Admission.DEVICES_BY_CHANCE);
        assertThat(admitted(node().gpus(2, 2).empty(), pod).caveats()).isEmpty();
    }

    @Test
    void refusesAPodThatOnlyALuckyPickWouldAdmit() {
        NodeState node =
                node().gpus(1, 0).devices(new Devices(GPU, ZoneSet.of(0, 1), 1)).withFreeCpus(2, 8);
        PodDemand pod = pod("cpu=2 " + GPU + "=1", "cpu=8 " + GPU + "=1");

        assertThat(Admission.outcomes(node, pod, Map.of()))
                .hasAtLeastOneElementOfType(Admitted.class)
                .hasAtLeastOneElementOfType(Rejected.class);
        assertThat(rejected(node, pod).message()).contains(Admission.SEVERAL_PLACEMENTS);
    }

    @Test
    void aRejectedPodCanLeaveAMemoryGroupSplit() {
        NodeState grouped =
                running(node().policy(Alignment.BEST_EFFORT).scope(Scope.POD).empty(), pod("cpu=1 memory=65Gi"));
        NodeState withRoomInZoneOne = grouped.plus(new Allocation(CpuSet.parse("0-15"), List.of(), List.of()));
        var rejected = (Rejected) Admission.outcomes(withRoomInZoneOne, pod("cpu=1", "cpu=1 memory=99Gi"), Map.of())
                .getFirst();

        NodeState after = withRoomInZoneOne.after(rejected);

        assertThat(after.free("memory", 1)).isEqualTo(grouped.free("memory", 1));
        assertThat(List.of(Machines.memoryGroup(after, 0), Machines.memoryGroup(after, 1)))
                .containsExactly(ZoneSet.of(0, 1), ZoneSet.of(1));
    }

    @Test
    void prefersTheClosestZonesWhenAskedTo() {
        NodeStateBuilder node = node().policy(Alignment.RESTRICTED)
                .cores(4, 4, 4)
                .distances((from, to) -> from == to ? 10 : from + to == 2 ? 12 : 32);
        PodDemand pod = pod("cpu=12 memory=100Gi");

        assertThat(admitted(node.empty(), pod).zones()).isEqualTo(ZoneSet.of(0, 1));
        assertThat(admitted(node.topologyOption("prefer-closest-numa-nodes").empty(), pod)
                        .zones())
                .isEqualTo(ZoneSet.of(0, 2));
    }

    @Test
    void theMemoryManagerRejectsAFractionOfAByte() {
        assertThat(rejected(node().empty(), pod("cpu=1 memory=1.1Gi")).cause())
                .isEqualTo(RejectionCause.FRACTIONAL_BYTES);
        assertThat(admitted(node().empty(), pod("cpu=1 memory=1.5Gi")).aligned())
                .isTrue();
    }

    @Test
    void absurdRequestsAreRejectedWithoutOverflow() {
        assertThat(rejected(node().empty(), pod("cpu=9e18", "cpu=9e18")).cause())
                .isEqualTo(RejectionCause.CPUS);
        assertThat(rejected(node().scope(Scope.POD).empty(), pod("cpu=1 memory=8Ei", "cpu=1 memory=8Ei"))
                        .cause())
                .isEqualTo(RejectionCause.MEMORY);
    }

    @Test
    void holdingsThatExceedOrMissTheMachineLeaveNothingNegative() {
        var allocation = new Allocation(
                CpuSet.parse("0-99"),
                List.of(new MemoryBlock("memory", 900 * GI, ZoneSet.of(0, 7)), new MemoryBlock("x", 1, ZoneSet.of(1))),
                List.of(new Devices(GPU, ZoneSet.of(0), 9), new Devices("example.com/x", ZoneSet.NONE, 1)));

        NodeState node = node().gpus(2, 2).empty().with(List.of(allocation, allocation));

        assertThat(List.of(node.free("cpu", 0), node.free("memory", 0), node.free(GPU, 0)))
                .containsOnly(0L);
        assertThat(node.allocatable("memory", 0)).isEqualTo(64 * GI);
        assertThat(node.free(GPU, 1)).isEqualTo(2);
    }

    @Test
    void aRestartSparesOnlyContainersNoLargerThanTheFreeWholeCores() {
        NodeStateBuilder node = node().cpuOption("full-pcpus-only").reserved(0);
        KubeletPolicy policy = node.machine().policy();

        assertThat(RestartRisk.largestSurvivor(node.withFreeCpus(4, 6))).isEqualTo(8);
        assertThat(RestartRisk.affected(policy, "v1.34.3+k3s1")).isTrue();
        assertThat(RestartRisk.affected(policy, "")).isTrue();
        assertThat(RestartRisk.affected(policy, "v1.37.0")).isFalse();
        assertThat(RestartRisk.affected(node().machine().policy(), "v1.34.3")).isFalse();
    }

    @Test
    void theNodesTotalsAreCheckedInTheKubeletsOrder() {
        Map<String, Long> allocatable = Map.of("cpu", 4000L, "memory", 4 * GI, "pods", 2L);
        PodDemand pod = pod("cpu=3 memory=9Gi example.com/unlisted=1");

        assertThat(NodeResourcesFit.check(allocatable, Map.of("cpu", 2500L), pod))
                .contains(new Rejected(
                        RejectionCause.NODE_FULL, "needs 3 cpu; the node has 1500m left", 0.5, "OutOfcpu"));
        assertThat(NodeResourcesFit.check(allocatable, Map.of("pods", 2L), pod).map(Rejected::kubeletReason))
                .contains("OutOfpods");
        assertThat(NodeResourcesFit.check(allocatable, Map.of(), pod("cpu=4 example.com/unlisted=1")))
                .isEmpty();
    }
}
