package io.numaresources.e2e;

import static io.numaresources.e2e.MixedNodes.GPU;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Seeded comings and goings of mixed pods. None ends by itself, so one that does is lost. */
final class Churn {
    private static final int MOST_PODS = 40;
    private static final Duration STEP = Duration.ofMillis(700);

    private final Lab lab;
    private final Workloads pods;
    private final Random random;
    private final List<String> names = new ArrayList<>();
    private final Map<String, String> lost = new TreeMap<>();
    private final Set<String> writtenOff = new HashSet<>();
    private int created;

    Churn(Lab lab, Workloads pods, long seed) {
        this.lab = lab;
        this.pods = pods;
        this.random = new Random(seed);
    }

    /** Goes on in the background for as long as the action takes. */
    void during(Runnable action) {
        Future<?> steps;
        try (var timer = Executors.newSingleThreadScheduledExecutor()) {
            steps = timer.scheduleWithFixedDelay(this::tryStep, 0, STEP.toMillis(), TimeUnit.MILLISECONDS);
            action.run();
        }
        if (steps.state() == Future.State.FAILED) {
            throw new AssertionError("The churn stopped", steps.exceptionNow());
        }
    }

    synchronized int created() {
        return created;
    }

    /** For a pod that a fault takes away by design, as with its node. */
    synchronized void writeOff(Pod pod) {
        writtenOff.add(pod.getMetadata().getName());
    }

    /** A running pod that the churn leaves alone from now on. */
    synchronized Pod giveUpOne() {
        Pod pod = lab.awaitValue(
                "a running pod",
                () -> names.stream()
                        .map(name -> handle(name).get())
                        .filter(found -> found != null && ClusterState.works(found))
                        .findFirst()
                        .orElse(null),
                _ -> true);
        names.remove(pod.getMetadata().getName());
        return pod;
    }

    /** What became of each pod that vanished or ended before the churn deleted it. */
    synchronized Map<String, String> lost() {
        names.forEach(this::account);
        lost.keySet().removeAll(writtenOff);
        return Map.copyOf(lost);
    }

    private void account(String name) {
        Pod pod = handle(name).get();
        if (pod == null || pod.isMarkedForDeletion()) {
            lost.put(name, "deleted");
        } else if (PodInfo.of(pod).stage() == PodInfo.Stage.FINISHED) {
            lost.put(
                    name,
                    "ended on %s: %s"
                            .formatted(
                                    pod.getSpec().getNodeName(), pod.getStatus().getMessage()));
        }
    }

    private synchronized void tryStep() {
        try {
            step();
        } catch (KubernetesClientException e) {
            System.out.println("Churn skips a step, as the API server is away: " + e.getMessage());
        }
    }

    private void step() {
        if (random.nextInt(MOST_PODS) >= names.size() - MOST_PODS / 2) {
            int burst = random.nextInt(5) == 0 ? 3 + random.nextInt(6) : 1;
            for (int i = 0; i < burst; i++) {
                create();
            }
        }
        while (random.nextInt(2 * MOST_PODS) < names.size()) {
            String name = names.remove(random.nextInt(names.size()));
            account(name);
            if (random.nextInt(4) == 0) {
                handle(name).withGracePeriod(0).delete();
            } else {
                handle(name).delete();
            }
        }
    }

    private PodResource handle(String name) {
        return lab.client().pods().inNamespace(pods.namespace()).withName(name);
    }

    private void create() {
        String name = "p" + created++;
        pods.create(name, shape());
        names.add(name);
    }

    private String shape() {
        return switch (random.nextInt(12)) {
            case 0 -> cpus() + " + " + cpus();
            case 1 -> cpus() + " init + " + cpus();
            case 2 -> "2 sidecar + " + cpus();
            case 3 -> cpus() + " " + GPU + "=" + (1 + random.nextInt(3));
            case 4 -> cpus() + " memory=" + (8 + random.nextInt(34)) + "Gi";
            case 5 -> "1500m memory=" + (1 + random.nextInt(12)) + "Gi";
            case 6 -> cpus() + " burstable";
            case 7 -> cpus() + " hugepages-2Mi=512Mi";
            default -> Integer.toString(cpus() + random.nextInt(2) * 6);
        };
    }

    private int cpus() {
        return 1 + random.nextInt(8);
    }
}
