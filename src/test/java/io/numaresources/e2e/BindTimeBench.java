package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.scheduling.PodShapes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Prints the time to bind on real kubelets, and draws it. It fails only if a kubelet rejects our pod. */
class BindTimeBench {
    private static final Lab LAB = Lab.get();
    private static final int RUNS = 5;
    private static final double UNMEASURED = Double.NaN;

    /** For the kubelets to tear down the last run's pods. */
    private static final Duration REST = Duration.ofSeconds(2);

    private final BarChart chart = new BarChart(
            "Time to bind (median, logarithmic scale)",
            List.of("OpenShift stack, best seen", "This scheduler", "Default scheduler, no NUMA check"));

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws InterruptedException, IOException {
        Scenario fourteen = by -> burst(Collections.nCopies(14, "4"), by);
        Stack.install(LAB);
        // This warms the measuring JVM and the kubelets. The extender still has its first burst to come.
        run(fourteen, DefaultScheduler.NAME, 2);
        System.out.printf(
                "%nSeconds to bind, as median (worst) of %d runs%n%-60s %12s %12s%n", RUNS, "", "ours", "default");
        compare("Fourteen 4-CPU pods, the first burst after a start", UNMEASURED, 1, fourteen);
        compare("Fourteen 4-CPU pods at once", 10, RUNS, fourteen);
        compare("Twelve pods of 2, 4 and 6 CPUs at once", UNMEASURED, RUNS, by -> burst(mixed(), by));
        compare("A waiting pod, after the pod in its way is gone", 10, RUNS, this::afterRelease);
        compare("A pod that follows another scheduler's pod", 12, RUNS, this::afterForeignPod);
        Priorities.create(LAB);
        compare("A preemptor, after its last victim's end", UNMEASURED, RUNS, by -> afterVictim("14", by));
        alone("The same, for a pod that only zones hold", by -> afterVictim("10", by));
        alone("A gang of fourteen 4-CPU pods", this::gang);

        Schedulers.configure(LAB, "{\"scoringStrategy\":{\"type\":\"MostAllocated\"}}");
        Stack.install(LAB);
        compare("Fourteen 4-CPU pods, MostAllocated, the first after a start", UNMEASURED, 1, fourteen);
        compare("Fourteen 4-CPU pods at once, MostAllocated", UNMEASURED, RUNS, fourteen);

        Schedulers.configure(LAB, "{\"scoringStrategy\":null}");
        List<String> quads = List.of("quad-0", "quad-1");
        quads.forEach(node -> {
            LAB.addNode(node, "--numa", "4", "--cores", "4");
            LAB.kubectl("label", "node", node, "zones=4");
        });
        Stack.install(LAB);
        compare(
                "Eight 6-CPU pods at once on two four-zone nodes",
                25,
                RUNS,
                by -> burst(
                        Collections.nCopies(8, "6"),
                        by.andThen(spec -> spec.getNodeSelector().put("zones", "4"))));
        chart.write(Path.of("target/time-to-bind.svg"));
    }

    private interface Scenario {
        Duration run(Consumer<PodSpec> scheduledBy);
    }

    private static List<String> mixed() {
        return IntStream.range(0, 12)
                .mapToObj(i -> Integer.toString(2 + i % 3 * 2))
                .toList();
    }

    /** The OpenShift stack is not run here: its figure is from the same case on the same lab. */
    private void compare(String what, double openShift, int runs, Scenario scenario) throws InterruptedException {
        double[] ours = run(scenario, PodShapes.SCHEDULER, runs);
        double[] theirs = run(scenario, DefaultScheduler.NAME, runs);
        System.out.printf(
                "%-60s %5.2f (%.2f) %5.2f (%.2f)%n",
                what, ours[runs / 2], ours[runs - 1], theirs[runs / 2], theirs[runs - 1]);
        chart.add(what, openShift, ours[runs / 2], theirs[runs / 2]);
    }

    /** For what the default scheduler does not do. */
    private void alone(String what, Scenario scenario) throws InterruptedException {
        double[] ours = run(scenario, PodShapes.SCHEDULER, RUNS);
        System.out.printf("%-60s %5.2f (%.2f)%n", what, ours[RUNS / 2], ours[RUNS - 1]);
    }

    /** Seconds, in ascending order. */
    private double[] run(Scenario scenario, String scheduler, int runs) throws InterruptedException {
        var seconds = new double[runs];
        for (int i = 0; i < runs; i++) {
            Thread.sleep(REST);
            seconds[i] = scenario.run(spec -> spec.setSchedulerName(scheduler)).toMillis() / 1e3;
            pods.clear();
        }
        Arrays.sort(seconds);
        return seconds;
    }

    private Duration burst(List<String> shapes, Consumer<PodSpec> by) {
        long start = System.nanoTime();
        AtOnce.forEach(
                IntStream.range(0, shapes.size()).boxed().toList(), i -> pods.create("p" + i, shapes.get(i), by));
        return untilBound(
                start, IntStream.range(0, shapes.size()).mapToObj(i -> "p" + i).toList());
    }

    private Duration afterRelease(Consumer<PodSpec> by) {
        pods.place("stays", "14", boundTo("node-0"));
        pods.place("goes", "14", boundTo("node-0"));
        pods.awaitPhase("goes", "Running");
        pods.create("waits", "8", by.andThen(on("node-0")));
        pods.awaitWaiting("waits", "Insufficient cpu");
        long start = System.nanoTime();
        pods.forceDelete("goes");
        return untilBound(start, List.of("waits"));
    }

    private Duration afterVictim(String residents, Consumer<PodSpec> by) {
        pods.place("stays", residents, boundTo("node-0").andThen(Priorities.priority("high")));
        pods.create("victim", residents, boundTo("node-0").andThen(Priorities.slowToEnd(2)));
        pods.awaitPhase("victim", "Running");
        String victim = pods.of("victim").getFirst().getMetadata().getUid();
        pods.place("preemptor", "8", by.andThen(on("node-0")).andThen(Priorities.priority("high")));
        return untilBound(pods.endedAt(victim), List.of("preemptor"));
    }

    private Duration gang(Consumer<PodSpec> by) {
        long start = System.nanoTime();
        AtOnce.forEach(IntStream.range(0, 14).boxed().toList(), i -> pods.createGang("g", 14, i, i + 1, "4", by));
        pods.awaitRunning("g", 14);
        return Duration.ofNanos(IntStream.range(0, 14)
                        .mapToLong(i -> pods.boundAt("g-" + i))
                        .max()
                        .orElseThrow()
                - start);
    }

    private Duration afterForeignPod(Consumer<PodSpec> by) {
        pods.create("foreign", "6", boundTo("node-0"));
        long start = System.nanoTime();
        pods.create("follows", "4", by.andThen(on("node-0")));
        return untilBound(start, List.of("follows"));
    }

    private Duration untilBound(long start, List<String> names) {
        names.forEach(pods::awaitAdmitted);
        return Duration.ofNanos(names.stream().mapToLong(pods::boundAt).max().orElseThrow() - start);
    }
}
