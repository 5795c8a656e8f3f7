package io.numaresources.scheduling.planning;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.PlanningCluster;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The planner against trying every set of victims on the kubelet's model, on seeded small nodes of every policy. */
class PlannerPropertiesTest {
    private static final int PREEMPTOR = 3;

    @ParameterizedTest
    @EnumSource(value = Alignment.class, names = "UNKNOWN", mode = EnumSource.Mode.EXCLUDE)
    void itFindsTheCheapestVictimsWheneverAnyWillDoAndNoneIsNeedless(Alignment alignment) {
        int withVictims = 0;
        int withoutAPlan = 0;
        for (int seed = 0; seed < 250; seed++) {
            var random = new Random(seed * 31L + alignment.name().hashCode());
            var cluster = new PlanningCluster();
            Machine machine = machine(alignment, random);
            var node = new TestNode(cluster.cache, "n", machine);
            cluster.nodes.put("n", node);
            int allowed = random.nextInt(3);
            cluster.budget("guarded", allowed);
            Map<PodInfo, Boolean> residents = fill(cluster, node, random);
            Applicant applicant = cluster.applicant(cluster.create("p", shape(random, 14), PREEMPTOR, _ -> {}));

            List<Set<PodInfo>> working = subsets(residents.keySet().stream()
                            .filter(pod -> pod.priority() < PREEMPTOR)
                            .toList())
                    .filter(victims -> admits(node, victims, applicant.pod()))
                    .toList();
            Optional<Placement> plan = new Planner(
                            cluster.cache, cluster.evaluator, cluster.index, true, TestPods.START)
                    .preempt(applicant, new Offer(Set.of("n"), Map.of()));

            if (working.contains(Set.of())) {
                assertThat(plan.stream().flatMap(found -> found.victims().stream()))
                        .as("seed %d", seed)
                        .isEmpty();
                continue;
            }
            assertThat(plan.isPresent()).as("a plan for seed %d", seed).isEqualTo(!working.isEmpty());
            if (plan.isEmpty()) {
                withoutAPlan++;
                continue;
            }
            withVictims++;
            Set<PodInfo> victims = Set.copyOf(plan.get().victimPods());
            Comparator<Set<PodInfo>> order = kubeSchedulersOrder(residents, allowed);
            assertThat(working)
                    .as("seed %d", seed)
                    .contains(victims)
                    .noneMatch(other -> other.size() < victims.size() && victims.containsAll(other))
                    .noneMatch(other -> order.compare(other, victims) < 0);
        }
        assertThat(withVictims).isGreaterThan(30);
        assertThat(withoutAPlan).isGreaterThan(5);
    }

    @Test
    void aNodeOfManyPodsGetsAPlanWithNoNeedlessVictim() {
        var cluster = new PlanningCluster();
        for (int i = 0; i < 32; i++) {
            cluster.run("n", "r" + i, "1", i % 3);
        }
        Applicant applicant = cluster.applicant(cluster.create("p", "10", PREEMPTOR, _ -> {}));

        Placement plan = new Planner(cluster.cache, cluster.evaluator, cluster.index, true, TestPods.START)
                .preempt(applicant, new Offer(Set.of("n"), Map.of()))
                .orElseThrow();

        assertThat(plan.victimPods()).hasSize(10).allMatch(victim -> victim.priority() < 2);
    }

    private static Machine machine(Alignment alignment, Random random) {
        Machine plain = Machines.of(
                alignment,
                random.nextBoolean() ? Scope.POD : Scope.CONTAINER,
                random.nextInt(4) == 0 ? Map.of(KubeletPolicy.FULL_PCPUS_ONLY, "true") : Map.of());
        Map<String, Long> memory = Map.of("memory", 64L << 30, "hugepages-2Mi", 2L << 30);
        return new Machine(
                plain.policy(),
                List.of(Machines.zone(0, memory, memory), Machines.zone(1, memory, memory)),
                plain.allocatableCpus(),
                plain.devices());
    }

    /** Returns whether each is under the budget. */
    private static Map<PodInfo, Boolean> fill(PlanningCluster cluster, TestNode node, Random random) {
        var residents = new LinkedHashMap<PodInfo, Boolean>();
        for (int i = 0; i < 20 && residents.size() < 7; i++) {
            String shape = shape(random, 7);
            if (node.fits(shape)) {
                PodInfo pod = node.show(TestPods.since(
                        TestPods.START.minusSeconds(1 + random.nextInt(1_000)),
                        cluster.run("n", "r" + i, shape, random.nextInt(PREEMPTOR + 1))));
                residents.put(pod, random.nextInt(3) == 0);
                cluster.label(pod, residents.get(pod) ? "guarded" : "free");
            }
        }
        return residents;
    }

    private static String shape(Random random, int mostCpus) {
        int cpus = 2 + random.nextInt(mostCpus);
        return switch (random.nextInt(7)) {
            case 0 -> cpus + " " + Machines.GPU + "=" + (1 + random.nextInt(4));
            case 1 -> cpus + " memory=" + (10 + random.nextInt(60)) + "Gi";
            case 2 -> cpus + " hugepages-2Mi=" + 512 * (1 + random.nextInt(4)) + "Mi";
            case 3 -> (2 + random.nextInt(mostCpus / 2)) + " + " + cpus;
            case 4 -> mostCpus < 10 ? cpus + " burstable" : "2 sidecar + " + cpus;
            default -> Integer.toString(cpus);
        };
    }

    private static Stream<Set<PodInfo>> subsets(List<PodInfo> pods) {
        return IntStream.range(0, 1 << pods.size())
                .mapToObj(bits -> IntStream.range(0, pods.size())
                        .filter(i -> (bits >> i & 1) == 1)
                        .mapToObj(pods::get)
                        .collect(Collectors.toSet()));
    }

    private static boolean admits(TestNode node, Set<PodInfo> victims, PodInfo pod) {
        List<PodInfo> staying = node.cache.node("n").orElseThrow().inputs().pods().stream()
                .filter(other -> !victims.contains(other))
                .toList();
        Map<PodName, Allocation> held = node.kubelet.list();
        var requested = new HashMap<String, Long>();
        staying.forEach(other ->
                other.demand().requests().forEach((resource, amount) -> requested.merge(resource, amount, Long::sum)));
        return NodeResourcesFit.check(node.cache.nodes().getFirst().allocatable(), requested, pod.demand())
                        .isEmpty()
                && Admission.admit(
                                NodeState.of(
                                        node.kubelet.machine(),
                                        staying.stream()
                                                .map(other -> held.get(other.name()))
                                                .filter(Objects::nonNull)
                                                .toList()),
                                pod.demand())
                        instanceof Verdict.Admitted;
    }

    private static Comparator<Set<PodInfo>> kubeSchedulersOrder(Map<PodInfo, Boolean> guarded, int allowed) {
        ToIntFunction<Set<PodInfo>> highest =
                victims -> victims.stream().mapToInt(PodInfo::priority).max().orElseThrow();
        return Comparator.<Set<PodInfo>>comparingLong(victims ->
                        Math.max(0, victims.stream().filter(guarded::get).count() - allowed))
                .thenComparingInt(highest)
                .thenComparingInt(Set::size)
                .thenComparingInt(
                        victims -> victims.stream().mapToInt(PodInfo::priority).sum())
                .thenComparing(
                        victims -> victims.stream()
                                .filter(pod -> pod.priority() == highest.applyAsInt(victims))
                                .map(PodInfo::since)
                                .min(Comparator.naturalOrder())
                                .orElseThrow(),
                        Comparator.reverseOrder());
    }
}
