package io.numaresources.e2e;

import static io.numaresources.e2e.MixedNodes.GPU;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.PodShapes;
import io.numaresources.serving.LiveLedger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded comings and goings of mixed pods, with restarts of the scheduler. */
final class Churn {
    private static final int MOST_PODS = 40;
    private static final Duration STEP = Duration.ofMillis(700);
    private static final int STEPS_BETWEEN_FAULTS = 30;

    private final Lab lab;
    private final Workloads pods;
    private final Random random;
    private final List<String> names = new ArrayList<>();
    private int created;

    Churn(Lab lab, Workloads pods, long seed) {
        this.lab = lab;
        this.pods = pods;
        this.random = new Random(seed);
    }

    void run(Duration length) throws InterruptedException {
        long steps = length.dividedBy(STEP);
        for (int step = 1; step <= steps; step++) {
            if (step % STEPS_BETWEEN_FAULTS == 0) {
                upset(step / STEPS_BETWEEN_FAULTS);
            }
            if (random.nextInt(MOST_PODS) >= names.size() - MOST_PODS / 2) {
                int burst = random.nextInt(5) == 0 ? 3 + random.nextInt(6) : 1;
                for (int i = 0; i < burst; i++) {
                    create();
                }
            }
            while (random.nextInt(2 * MOST_PODS) < names.size()) {
                String name = names.remove(random.nextInt(names.size()));
                if (random.nextInt(4) == 0) {
                    pods.forceDelete(name);
                } else {
                    pods.delete(name);
                }
            }
            Thread.sleep(STEP);
        }
        System.out.printf("Churn created %d pods in %d steps%n", created, steps);
    }

    private void upset(int count) {
        Pod leader = Schedulers.leader(lab);
        if (count % 2 == 0) {
            Schedulers.signal(lab, leader, "extender", "SIGKILL");
        } else {
            lab.client().resource(leader).delete();
        }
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

    /** Until every bound pod has the kubelet's answer and the model has no node for any pod that waits. */
    void awaitNothingWaitingFits() {
        try (var live = new LiveLedger(Stack.NAMESPACE)) {
            live.watch(lab.client(), _ -> {});
            var placer = new Placer(
                    live.ledger(),
                    new ExtenderSettings(
                            PodShapes.SCHEDULER,
                            "",
                            ExtenderSettings.Strategy.LeastAllocated,
                            Map.of(),
                            false,
                            false,
                            false));
            lab.await(
                    "every pod to be admitted or to fit nowhere",
                    () -> live.isCurrent()
                            && live.read(() -> live.ledger().pods().stream()
                                    .filter(pod -> pod.name().namespace().equals(pods.namespace()))
                                    .allMatch(pod -> isSettled(pod, live, placer))));
        }
        System.out.printf(
                "%d pods run and %d wait%n",
                pods.all().stream().filter(pod -> PodFacts.of(pod).isLive()).count(),
                pods.all().stream().filter(pod -> !PodFacts.of(pod).isLive()).count());
    }

    private static boolean isSettled(PodFacts pod, LiveLedger live, Placer placer) {
        return switch (pod.stage()) {
            case BOUND -> false;
            case PENDING ->
                live.ledger().names().stream()
                        .allMatch(node -> placer.fit(pod, node, Instant.now()) instanceof Fit.Waits waits
                                && waits.kind() == Fit.Waits.Kind.NO_ROOM);
            case ADMITTED, STARTED, FINISHED -> !pod.terminating();
        };
    }
}
