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

    /** For the kubelets to tear down the last run's pods. */
    private static final Duration REST = Duration.ofSeconds(2);

    private final BarChart chart = new BarChart(
            "Time to bind (median, logarithmic scale)", List.of("This scheduler", "Default scheduler, no NUMA check"));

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
        compare("Fourteen 4-CPU pods, the first burst after a start", 1, fourteen);
        compare("Fourteen 4-CPU pods at once", RUNS, fourteen);
        compare("Twelve pods of 2, 4 and 6 CPUs at once", RUNS, by -> burst(mixed(), by));
        compare(
                "A pod that waits for CPUs, after one in its way is gone",
                RUNS,
                by -> afterRelease("14", "Insufficient cpu", by));
        alone("The same, for a pod that waits for a zone", by -> afterRelease("10", "in one zone", by));
        compare("A pod that follows another scheduler's pod", RUNS, this::afterForeignPod);
        Priorities.create(LAB);
        compare("A preemptor, after its last victim's end", RUNS, by -> afterVictim("14", by));
        alone("The same, for a pod that only zones hold", by -> afterVictim("10", by));
        alone("A gang of fourteen 4-CPU pods", this::gang);

        LAB.addNode(
                "wide",
                "--numa=8",
                "--cores=4",
                "--memory-gib=16",
                "--hugepages-1g=2",
                "--hugepages=256",
                "--devices=example.com/gpu=1,1,1,1,1,1,1,1",
                "--devices=example.com/nic=2,2,2,2,2,2,2,2");
        Stack.awaitHealthy(LAB, _ -> true);
        compare(
                "Eight pods with a GPU, NICs and two page sizes on 8 zones",
                RUNS,
                by -> burst(
                        Collections.nCopies(
                                8, "4 hugepages-1Gi=1Gi hugepages-2Mi=128Mi example.com/gpu=1 example.com/nic=2"),
                        by));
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

    private void compare(String what, int runs, Scenario scenario) throws InterruptedException {
        double[] ours = run(scenario, PodShapes.SCHEDULER, runs);
        double[] theirs = run(scenario, DefaultScheduler.NAME, runs);
        System.out.printf(
                "%-60s %5.2f (%.2f) %5.2f (%.2f)%n",
                what, ours[runs / 2], ours[runs - 1], theirs[runs / 2], theirs[runs - 1]);
        chart.add(what, ours[runs / 2], theirs[runs / 2]);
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

    private Duration afterRelease(String residents, String reason, Consumer<PodSpec> by) {
        pods.place("stays", residents, boundTo("node-0"));
        pods.place("goes", residents, boundTo("node-0"));
        pods.awaitPhase("goes", "Running");
        pods.create("waits", "8", by.andThen(on("node-0")));
        pods.awaitWaiting("waits", reason);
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
