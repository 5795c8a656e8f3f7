package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * `make job-churn`: ten minutes of short Jobs, init containers and resizes while every CPU of the machine is kept busy.
 * After each round the nodes are filled, and their kubelets are sent a twin of each pod that waits.
 */
class JobChurnRun {
    private static final Lab LAB = Lab.get();
    private static final int ROUNDS = 4;
    private static final Duration ROUND = Duration.ofSeconds(150);
    private static final Duration STEP = Duration.ofMillis(300);
    private static final int WAITING_PODS = 5;

    /** Longer than a kubelet takes to drop ended pods from its count of CPUs. */
    private static final Duration SETTLING = Duration.ofSeconds(15);

    @RegisterExtension
    final Workloads pods = new Workloads();

    private final List<String> needlessWaits = new ArrayList<>();
    private int twins;

    @Test
    void noPodIsRejectedAndNoneThatAKubeletWouldAdmitIsLeftWaiting() throws InterruptedException {
        Stack.install(LAB);
        Schedulers.configure(LAB, "{\"replicas\":2}");
        LAB.addNode("container-scope", "--scope=container", "--devices=" + MixedNodes.GPU + "=2,2");
        MixedNodes.add(LAB, MixedNodes.BEST_EFFORT);
        Stack.awaitHealthy(LAB, _ -> true);
        var churn = new JobChurn(pods, Long.parseLong(System.getenv().getOrDefault("CHURN_SEED", "1")));
        for (int round = 1; round <= ROUNDS; round++) {
            churnWhileBusy(churn);
            askTheKubelets(churn);
            System.out.printf(
                    "Round %d: %d Jobs, %d other pods and %d resizes so far; %d twins, of which %d were admitted.%n",
                    round, churn.jobs, churn.services, churn.resizes, twins, needlessWaits.size());
        }
        pods.assertNoneRejected();
        assertThat(needlessWaits)
                .as("waiting pods whose twins a kubelet admitted")
                .isEmpty();
        assertThat(twins).isPositive();
    }

    private static void churnWhileBusy(JobChurn churn) throws InterruptedException {
        Instant end = Instant.now().plus(ROUND);
        int cpus = Runtime.getRuntime().availableProcessors();
        try (var load = Executors.newFixedThreadPool(cpus)) {
            for (int i = 0; i < cpus; i++) {
                load.execute(() -> {
                    while (Instant.now().isBefore(end)) {
                        Thread.onSpinWait();
                    }
                });
            }
            while (Instant.now().isBefore(end)) {
                churn.step();
                Thread.sleep(STEP);
            }
        }
    }

    private void askTheKubelets(JobChurn churn) throws InterruptedException {
        // The room of a deferred resize is kept for it, which the kubelet does not do.
        pods.all().stream()
                .filter(pod -> Workloads.hasResizePending(pod, "Deferred"))
                .forEach(pod -> pods.delete(pod.getMetadata().getName()));
        do {
            for (int i = 0; i < WAITING_PODS; i++) {
                churn.addService();
            }
            awaitRest();
        } while (waiting().size() < WAITING_PODS);
        List<Pod> bound = pods.all().stream()
                .filter(pod -> pod.getSpec().getNodeName() != null)
                .toList();
        Thread.sleep(SETTLING);
        awaitRest();
        List<Pod> waiting = waiting();
        for (Node node : LAB.client().nodes().list().getItems()) {
            for (Pod pod : waiting) {
                // kube-scheduler never offers a node that lacks a resource altogether.
                if (node.getStatus()
                        .getAllocatable()
                        .keySet()
                        .containsAll(PodInfo.of(pod).demand().requests().keySet())) {
                    twins++;
                    if (pods.kubeletAdmits(pod.getSpec(), node.getMetadata().getName())) {
                        needlessWaits.add("%s on %s: %s"
                                .formatted(
                                        pod.getMetadata().getName(),
                                        node.getMetadata().getName(),
                                        Workloads.whyWaiting(pod).orElse("")));
                    }
                }
            }
        }
        // Half of them go, so that the next round has room.
        for (int i = 0; i < bound.size(); i += 2) {
            pods.delete(bound.get(i).getMetadata().getName());
        }
    }

    /** Until no Job runs, nothing is leaving, and each pod either runs or has been turned away by the scheduler. */
    private void awaitRest() throws InterruptedException {
        List<String> before;
        do {
            before = boundUids();
            Thread.sleep(Duration.ofSeconds(2));
            LAB.await(
                    "the pods to come to rest",
                    () -> pods.all().stream()
                            .allMatch(pod -> switch (PodInfo.of(pod).stage()) {
                                case PENDING -> Workloads.whyWaiting(pod).isPresent();
                                case BOUND, ADMITTED -> false;
                                case STARTED -> !JobChurn.isJob(pod) && !pod.isMarkedForDeletion();
                                case FINISHED -> true;
                            }));
        } while (!before.equals(boundUids()));
    }

    private List<String> boundUids() {
        return pods.all().stream()
                .filter(pod -> pod.getSpec().getNodeName() != null)
                .map(pod -> pod.getMetadata().getUid())
                .sorted()
                .toList();
    }

    private List<Pod> waiting() {
        return pods.all().stream()
                .filter(pod -> pod.getSpec().getNodeName() == null)
                .toList();
    }
}
