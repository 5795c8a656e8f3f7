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

import io.numaresources.admission.Verdict.Admitted;
import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.Machine;
import io.numaresources.topology.ZoneSet;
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
        assertThat(refused(node().withFreeCpus(2, 16), pod("init cpu=2", "cpu=8"))
                        .message())
                .isEqualTo("container c1 needs 8 CPUs in one zone, where the pod's init containers ran;"
                        + " zones have 2 and 16 free");
    }

    @Test
    void namesEveryResourceWhenEachFitsSomewhereElse() {
        Refused refused = refused(node().gpus(0, 4).withFreeCpus(10, 2), pod("cpu=8 " + GPU + "=1"));

        assertThat(refused.cause()).isEqualTo(Cause.SCATTERED);
        assertThat(refused.message())
                .isEqualTo("needs 1 example.com/gpu, 8 CPUs and 1Gi of memory in the same zone;"
                        + " free by zone: example.com/gpu 0 and 4; cpu 10 and 2; memory 64Gi and 64Gi");
    }

    @Test
    void alignsDevicesOfPodsOfAnyClass() {
        PodDemand bestEffort = manifest("spec: {containers: [{name: a, resources: {limits: {example.com/gpu: 3}}}]}");

        assertThat(refused(node().gpus(2, 2).empty(), bestEffort).cause()).isEqualTo(Cause.DEVICES);
    }

    @Test
    void resourcesOfNoZoneDoNotConstrainThePod() {
        NodeState node = node().devices(new Devices(GPU, ZoneSet.NONE, 2)).withFreeCpus(0, 4);

        assertThat(admitted(node, pod("cpu=4 example.com/licence=9 " + GPU + "=2"))
                        .zones())
                .isEqualTo(ZoneSet.of(1));
        assertThat(refused(node, pod("cpu=4 " + GPU + "=3")).message())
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
        assertThat(refused(NodeState.of(machine, located, List.of()), pod).cause())
                .isEqualTo(Cause.DEVICES);
        assertThat(refused(NodeState.of(machine, counted, List.of()), pod).cause())
                .isEqualTo(Cause.DEVICES);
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
                .hasAtLeastOneElementOfType(Refused.class);
        assertThat(refused(node, pod).message()).contains(Admission.SEVERAL_PLACEMENTS);
    }

    @Test
    void aRefusedPodCanLeaveAMemoryGroupSplit() {
        NodeState grouped =
                running(node().policy(Alignment.BEST_EFFORT).scope(Scope.POD).empty(), pod("cpu=1 memory=65Gi"));
        NodeState withRoomInZoneOne = grouped.plus(new Holding(CpuSet.parse("0-15"), List.of(), List.of()));
        var refused = (Refused) Admission.outcomes(withRoomInZoneOne, pod("cpu=1", "cpu=1 memory=99Gi"), Map.of())
                .getFirst();

        NodeState after = withRoomInZoneOne.after(refused);

        assertThat(after.free("memory", 1)).isEqualTo(grouped.free("memory", 1));
        assertThat(List.of(after.memoryGroup(0), after.memoryGroup(1)))
                .containsExactly(ZoneSet.of(0, 1), ZoneSet.of(1));
    }

    @Test
    void prefersTheClosestZonesWhenAskedTo() {
        TestNode node = node().policy(Alignment.RESTRICTED)
                .cores(4, 4, 4)
                .distances((from, to) -> from == to ? 10 : from + to == 2 ? 12 : 32);
        PodDemand pod = pod("cpu=12 memory=100Gi");

        assertThat(admitted(node.empty(), pod).zones()).isEqualTo(ZoneSet.of(0, 1));
        assertThat(admitted(node.topologyOption("prefer-closest-numa-nodes").empty(), pod)
                        .zones())
                .isEqualTo(ZoneSet.of(0, 2));
    }

    @Test
    void theMemoryManagerRefusesAFractionOfAByte() {
        assertThat(refused(node().empty(), pod("cpu=1 memory=1.1Gi")).cause()).isEqualTo(Cause.FRACTIONAL_BYTES);
        assertThat(admitted(node().empty(), pod("cpu=1 memory=1.5Gi")).aligned())
                .isTrue();
    }

    @Test
    void absurdRequestsAreRefusedWithoutOverflow() {
        assertThat(refused(node().empty(), pod("cpu=9e18", "cpu=9e18")).cause()).isEqualTo(Cause.CPUS);
        assertThat(refused(node().scope(Scope.POD).empty(), pod("cpu=1 memory=8Ei", "cpu=1 memory=8Ei"))
                        .cause())
                .isEqualTo(Cause.MEMORY);
    }

    @Test
    void holdingsThatExceedOrMissTheMachineLeaveNothingNegative() {
        var holding = new Holding(
                CpuSet.parse("0-99"),
                List.of(new MemoryBlock("memory", 900 * GI, ZoneSet.of(0, 7)), new MemoryBlock("x", 1, ZoneSet.of(1))),
                List.of(new Devices(GPU, ZoneSet.of(0), 9), new Devices("example.com/x", ZoneSet.NONE, 1)));

        NodeState node = node().gpus(2, 2).empty().with(List.of(holding, holding));

        assertThat(List.of(node.free("cpu", 0), node.free("memory", 0), node.free(GPU, 0)))
                .containsOnly(0L);
        assertThat(node.allocatable("memory", 0)).isEqualTo(64 * GI);
        assertThat(node.free(GPU, 1)).isEqualTo(2);
    }

    @Test
    void aRestartSparesOnlyContainersNoLargerThanTheFreeWholeCores() {
        TestNode node = node().cpuOption("full-pcpus-only").reserved(0);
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

        assertThat(NodeFit.check(allocatable, Map.of("cpu", 2500L), pod))
                .contains(new Refused(Cause.NODE_FULL, "needs 3 cpu; the node has 1500m left", 0.5, "OutOfcpu"));
        assertThat(NodeFit.check(allocatable, Map.of("pods", 2L), pod).map(Refused::kubeletReason))
                .contains("OutOfpods");
        assertThat(NodeFit.check(allocatable, Map.of(), pod("cpu=4 example.com/unlisted=1")))
                .isEmpty();
    }
}
