package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * `make priority-churn`: seeded rounds in which pods of low priority fill the nodes, and preemptors and gangs arrive. In
 * every other round the leader is killed, as the first victim is evicted or the first member is bound.
 */
class PriorityChurnRun {
    private static final Lab LAB = Lab.get();
    private static final int ROUNDS = 12;

    @RegisterExtension
    final Workloads pods = new Workloads();

    private final Random random = new Random(Long.parseLong(System.getenv().getOrDefault("CHURN_SEED", "1")));

    @Test
    void nothingIsRejectedWastedOrLeftInPart() {
        Stack.install(LAB);
        Priorities.create(LAB);
        LAB.addNode("restricted", "--policy=restricted", "--scope=container");
        int victims = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Stack.awaitHealthy(LAB, _ -> true);
            victims += round(round);
            pods.assertNoneRejected();
            pods.clear();
        }
        assertThat(victims).isGreaterThan(ROUNDS);
        System.out.printf(
                "%d rounds and %d victims: no pod rejected, no eviction wasted, and no gang in part.%n",
                ROUNDS, victims);
    }

    private int round(int round) {
        Map<String, Integer> low = new HashMap<>();
        for (int i = 0; i < 22; i++) {
            low.put("low-" + i, 3 + random.nextInt(5));
            pods.create("low-" + i, low.get("low-" + i).toString(), Priorities.slowToEnd(1 + random.nextInt(3)));
        }
        FreshLedger.awaitNothingWaitingFits(LAB, pods.namespace());
        Map<String, String> nodeOfLow = pods.all().stream()
                .filter(pod -> pod.getSpec().getNodeName() != null)
                .collect(Collectors.toMap(
                        pod -> pod.getMetadata().getName(), pod -> pod.getSpec().getNodeName()));
        Pod leader = Schedulers.leader(LAB);
        int size = 3 + random.nextInt(2);
        boolean midGang = round % 4 == 3;

        // The rival gang is as large, and no six zones hold both beside the single pod.
        pods.createGang("gang", size, 0, size, Integer.toString(9 + random.nextInt(4)), Priorities.priority("high"));
        pods.createGang("rival", size, 0, size, "12", Priorities.priority("high"));
        pods.create("single", Integer.toString(9 + random.nextInt(4)), Priorities.priority("high"));
        if (round % 2 == 1) {
            killWhen(
                    leader,
                    midGang
                            ? () -> pods.bound("gang") + pods.bound("rival") > 0
                            : () -> pods.all().stream().anyMatch(Pod::isMarkedForDeletion));
        }

        LAB.await(
                "a whole gang and the single pod, or both gangs",
                () -> running("gang") + running("rival") + running("single") >= Math.min(size + 1, 6)
                        && pods.all().stream().noneMatch(Pod::isMarkedForDeletion)
                        && List.of(0L, (long) size).containsAll(List.of(running("gang"), running("rival")))
                        && pods.all().stream()
                                .allMatch(pod -> pod.getStatus().getNominatedNodeName() == null
                                        || pod.getSpec().getNodeName() != null));
        assertThat(List.of(pods.bound("gang"), pods.bound("rival"))).isSubsetOf(0L, (long) size);
        List<String> evicted = nodeOfLow.keySet().stream()
                .filter(name -> pods.of(name).isEmpty())
                .toList();
        for (String node : Set.copyOf(nodeOfLow.values())) {
            int freed = evicted.stream()
                    .filter(name -> nodeOfLow.get(name).equals(node))
                    .mapToInt(low::get)
                    .sum();
            List<Integer> placed = pods.all().stream()
                    .filter(pod -> node.equals(pod.getSpec().getNodeName())
                            && pod.getSpec().getPriority() > 0)
                    .map(pod -> PodInfo.of(pod).demand().mostCpusOfAContainer())
                    .toList();
            // With no victim to spare, a preemptor's victims hold less than it needs plus the largest of them.
            assertThat(freed)
                    .as("CPUs freed on %s for %s in round %d", node, placed, round)
                    .isLessThanOrEqualTo(
                            placed.stream().mapToInt(cpus -> cpus + 6).sum());
        }
        System.out.printf(
                "    round %d: %d victims, gangs of %d with %d and %d bound%n",
                round, evicted.size(), size, pods.bound("gang"), pods.bound("rival"));
        return evicted.size();
    }

    private long running(String app) {
        return pods.of(app).stream().filter(ClusterState::works).count();
    }

    /** By the processes' ids, as the runtime's own command would come too late to split a gang's binds. */
    private static void killWhen(Pod leader, BooleanSupplier moment) {
        List<ProcessHandle> processes = ProcessHandle.allProcesses()
                .filter(process -> Schedulers.runsIn(process, leader))
                .toList();
        assertThat(processes).as("the leader's processes").isNotEmpty();
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(1))
                .atMost(Lab.PATIENCE)
                .until(moment::getAsBoolean);
        processes.forEach(ProcessHandle::destroyForcibly);
    }
}
