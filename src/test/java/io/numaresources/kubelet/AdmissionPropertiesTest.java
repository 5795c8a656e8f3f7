package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.admitted;
import static io.numaresources.kubelet.PodDemands.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.cpumanager.CpuManager;
import io.numaresources.kubelet.devicemanager.DeviceManager;
import io.numaresources.kubelet.memorymanager.MemoryManager;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.topologymanager.MergedHint;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.kubelet.topologymanager.TopologyManager;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.scheduling.Machines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AdmissionPropertiesTest {
    private static final int PODS = 25;

    @Property(tries = 300, seed = "1")
    void anAdmittedPodGetsExactlyWhatItAskedFromWhatWasFree(@ForAll long seed, @ForAll Alignment policy) {
        var node = new RandomNode(seed, policy);
        KubeletPolicy managers = node.state.machine().policy();
        for (int i = 0; i < PODS; i++) {
            PodDemand pod = node.nextPod();
            Verdict verdict = Admission.admit(node.state, pod);
            if (verdict instanceof Admitted admitted) {
                List<ContainerDemand> lasting = pod.containers().stream()
                        .filter(container -> !container.runsToCompletion())
                        .toList();
                assertThat(node.state.freeCpus().containsAll(admitted.running().cpus()))
                        .isTrue();
                assertThat(admitted.listed().cpus().size())
                        .isEqualTo(
                                managers.staticCpus()
                                        ? lasting.stream()
                                                .mapToInt(ContainerDemand::exclusiveCpus)
                                                .sum()
                                        : 0);
                assertThat(admitted.listed().memory().stream()
                                .mapToLong(MemoryBlock::bytes)
                                .sum())
                        .isEqualTo(
                                managers.staticMemory()
                                        ? lasting.stream()
                                                .flatMap(container -> container.pinnedMemory().values().stream())
                                                .reduce(0L, Long::sum)
                                        : 0);
            } else {
                assertThat(((Rejected) verdict).message()).containsPattern("\\d");
            }
            node.advance(verdict);
        }
    }

    @Property(tries = 200, seed = "2")
    void singleNumaNodeAtContainerScopeKeepsEachContainerInOneZone(@ForAll long seed) {
        var node = new RandomNode(seed, Alignment.SINGLE_NUMA_NODE);
        Assume.that(node.state.machine().policy().scope() == Scope.CONTAINER);
        for (int i = 0; i < PODS; i++) {
            Verdict verdict = Admission.admit(node.state, node.nextPod());
            if (verdict instanceof Admitted admitted) {
                for (Allocation container : admitted.containers()) {
                    long zones = ResourcePools.byZone(node.state.layout().cpus.countByZone(container.cpus()))
                            .zones();
                    for (MemoryBlock block : container.memory()) {
                        zones |= block.zones().bits();
                    }
                    assertThat(Long.bitCount(zones)).isLessThanOrEqualTo(1);
                }
            }
            node.advance(verdict);
        }
    }

    @Property(tries = 200, seed = "3")
    void aStateDoesNotDependOnTheOrderOfItsAllocations(@ForAll long seed, @ForAll Alignment policy) {
        var node = new RandomNode(seed, policy);
        for (int i = 0; i < PODS; i++) {
            node.advance(Admission.admit(node.state, node.nextPod()));

            assertThat(node.state.with(node.held.reversed()))
                    .isEqualTo(NodeState.of(node.state.machine(), node.held))
                    .hasSameHashCodeAs(node.state.with(node.held));
        }
    }

    /** Once a zone of a group has been used alone, the kubelet's books can differ from anything the allocations show. */
    @Property(tries = 400, seed = "5")
    void whatIsAdmittedFromTheAllocationsAloneIsAdmittedAfterTheRealHistory(@ForAll long seed) {
        var node = new RandomNode(seed, Alignment.BEST_EFFORT);
        for (int i = 0; i < PODS; i++) {
            PodDemand pod = node.nextPod();
            List<Verdict> real = Admission.outcomes(node.state, pod, Map.of());
            if (Admission.admit(node.state.with(node.held), pod) instanceof Admitted) {
                assertThat(real).hasOnlyElementsOfType(Admitted.class);
            }
            if (real.getFirst() instanceof Admitted admitted && splitsAGroup(node.state.plus(admitted.starting()))) {
                return;
            }
            node.advance(real.getFirst());
        }
    }

    private static boolean splitsAGroup(NodeState node) {
        return node.machine().zones().stream()
                .map(zone -> Machines.memoryGroup(node, zone.id()))
                .anyMatch(group -> group.stream()
                        .anyMatch(zone -> !Machines.memoryGroup(node, zone).equals(group)));
    }

    @Property(tries = 300, seed = "4")
    void theSearchFindsWhatTryingEveryCombinationOfHintsWould(
            @ForAll long seed, @ForAll KubeletBehavior.DeviceHints rule) {
        var node = new RandomNode(seed, Alignment.BEST_EFFORT);
        for (int i = 0; i < PODS; i++) {
            PodDemand pod = node.nextPod();
            var search = new ZoneSearch();
            var offers = new ArrayList<TopologyHints>();
            new DeviceManager(node.state, rule, search, new NondeterministicChoices(), List.of(), Map.of())
                    .offer(pod.whole(), offers);
            new CpuManager(node.state, search, new NondeterministicChoices()).offer(pod.whole(), offers);
            new MemoryManager(node.state, search, true, null).offer(pod.whole(), offers);
            MachineTables layout = node.state.layout();

            assertThat(new TopologyManager(layout, search, new NondeterministicChoices())
                            .merge(Alignment.BEST_EFFORT, offers))
                    .isEqualTo(byEnumeration(layout.zones, offers));
            node.advance(Admission.admit(node.state, pod));
        }
    }

    private static MergedHint byEnumeration(long all, List<TopologyHints> offers) {
        Set<Long> intersections = Set.of(all);
        var preferred = new HashSet<>(LongStream.rangeClosed(1, all).boxed().toList());
        int widest = 0;
        for (TopologyHints hints : offers) {
            List<Long> sets = LongStream.rangeClosed(1, all)
                    .filter(set -> hints.mayAccept(set, 0, 0))
                    .boxed()
                    .toList();
            preferred.removeIf(set -> !sets.contains(set) || Long.bitCount(set) != hints.preferredWidth());
            widest = Math.max(
                    widest, sets.stream().mapToInt(Long::bitCount).min().orElse(0));
            for (int resource = 0; resource < hints.needs().size() && !sets.isEmpty(); resource++) {
                var next = new HashSet<Long>();
                intersections.forEach(before -> sets.forEach(set -> next.add(before & set)));
                intersections = next;
            }
        }
        if (offers.isEmpty() || !preferred.isEmpty()) {
            return new MergedHint(offers.isEmpty() ? all : Collections.min(preferred), true);
        }
        int aim = widest;
        return new MergedHint(
                intersections.stream()
                        .filter(set -> set != 0)
                        .min(Comparator.<Long, Boolean>comparing(set -> Long.bitCount(set) > aim)
                                .thenComparingInt(set -> Math.abs(Long.bitCount(set) - aim))
                                .thenComparing(Comparator.naturalOrder()))
                        .orElse(all),
                false);
    }
}
