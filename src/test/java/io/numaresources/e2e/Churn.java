package io.numaresources.e2e;

import static io.numaresources.e2e.MixedNodes.GPU;

import io.fabric8.kubernetes.client.KubernetesClientException;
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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Seeded comings and goings of mixed pods, through faults. */
final class Churn {
    private static final int MOST_PODS = 40;
    private static final Duration STEP = Duration.ofMillis(700);
    private static final Duration BETWEEN_FAULTS = Duration.ofSeconds(12);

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

    /** Goes on for the given time, and longer if a fault is still under way. */
    void run(Duration length) throws InterruptedException, ExecutionException {
        Instant end = Instant.now().plus(length);
        var faults = new FutureTask<>(() -> strikeUntil(end));
        Thread.ofPlatform().daemon().start(faults);
        while (!faults.isDone()) {
            try {
                step();
            } catch (KubernetesClientException e) {
                System.out.println("Churn skips a step, as the API server is away: " + e.getMessage());
            }
            Thread.sleep(STEP);
        }
        System.out.printf("Churn created %d pods, through %s%n", created, faults.get());
    }

    private List<Fault> strikeUntil(Instant end) throws InterruptedException {
        var struck = new ArrayList<Fault>();
        List<Fault> inTurn = List.of(Fault.values());
        Thread.sleep(BETWEEN_FAULTS);
        while (Instant.now().isBefore(end)) {
            struck.add(inTurn.get(struck.size() % inTurn.size()));
            struck.getLast().strike(lab);
            Thread.sleep(BETWEEN_FAULTS);
        }
        return struck;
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
            if (random.nextInt(4) == 0) {
                pods.forceDelete(name);
            } else {
                pods.delete(name);
            }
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

    /** A kubelet would admit a pod that asks for a resource it lacks altogether, but kube-scheduler never sends one. */
    private static boolean offers(LiveLedger live, String node, PodFacts pod) {
        return live.ledger().node(node).stream()
                .allMatch(ledger -> ledger.inputs()
                        .node()
                        .allocatable()
                        .keySet()
                        .containsAll(pod.demand().requests().keySet()));
    }

    private static boolean isSettled(PodFacts pod, LiveLedger live, Placer placer) {
        return switch (pod.stage()) {
            case BOUND -> false;
            case PENDING ->
                live.ledger().names().stream()
                        .filter(node -> offers(live, node, pod))
                        .allMatch(node -> placer.fit(pod, node, Instant.now()) instanceof Fit.Waits waits
                                && waits.kind() == Fit.Waits.Kind.NO_ROOM);
            case ADMITTED, STARTED, FINISHED -> !pod.terminating();
        };
    }
}
