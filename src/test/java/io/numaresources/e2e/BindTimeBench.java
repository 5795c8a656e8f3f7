package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.placement.PodShapes;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Prints the time to bind on real kubelets, and what the roles use. It fails only if a kubelet refuses our pod. */
class BindTimeBench {
    private static final Lab LAB = Lab.get();
    private static final Duration IDLE = Duration.ofSeconds(20);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws InterruptedException {
        Stack.install(LAB);
        System.out.printf("%n%-52s %8s %8s%n", "Seconds to bind", "ours", "default");
        compare("Fourteen 4-CPU pods at once, the first burst", by -> burst(Collections.nCopies(14, "4"), by));
        compare("Fourteen 4-CPU pods at once", by -> burst(Collections.nCopies(14, "4"), by));
        compare("Twelve pods of 2, 4 and 6 CPUs at once", by -> burst(mixed(), by));
        compare("A waiting pod, after the pod in its way is gone", this::afterRelease);
        compare("A pod that follows another scheduler's pod", this::afterForeignPod);
        printFootprint();

        Schedulers.configure(LAB, "{\"replicas\":2,\"scoringStrategy\":{\"type\":\"MostAllocated\"}}");
        compare("Fourteen 4-CPU pods at once, MostAllocated, cold", by -> burst(Collections.nCopies(14, "4"), by));
        List<String> quads = List.of("quad-0", "quad-1");
        quads.forEach(node -> {
            LAB.addNode(node, "--numa", "4", "--cores", "4");
            LAB.kubectl("label", "node", node, "zones=4");
        });
        Stack.awaitExporters(LAB);
        quads.forEach(node -> pods.place("opens-" + node, "2", on(node)));
        pods.clear();
        compare(
                "Eight 6-CPU pods at once on two four-zone nodes",
                by -> burst(
                        Collections.nCopies(8, "6"),
                        by.andThen(spec -> spec.getNodeSelector().put("zones", "4"))));
        quads.forEach(LAB::removeNode);
        Schedulers.configure(LAB, "{\"replicas\":null,\"scoringStrategy\":null}");
    }

    private static List<String> mixed() {
        return IntStream.range(0, 12)
                .mapToObj(i -> Integer.toString(2 + i % 3 * 2))
                .toList();
    }

    private void compare(String what, Function<Consumer<PodSpec>, Duration> scenario) {
        System.out.printf("%-52s", what);
        for (String scheduler : List.of(PodShapes.SCHEDULER, "default-scheduler")) {
            System.out.printf(
                    " %8.2f",
                    scenario.apply(spec -> spec.setSchedulerName(scheduler)).toMillis() / 1e3);
            pods.clear();
        }
        System.out.println();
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

    private static void printFootprint() throws InterruptedException {
        Thread.sleep(IDLE.dividedBy(2));
        List<Duration> before = Footprint.ROLES.stream().map(Footprint::cpuTime).toList();
        Thread.sleep(IDLE);
        for (int i = 0; i < before.size(); i++) {
            Footprint role = Footprint.ROLES.get(i);
            System.out.printf(
                    "  %s: %d MiB resident, %d of it anonymous; %.1f%% of a core when idle%n",
                    role.role(),
                    role.mebibytes("VmRSS"),
                    role.mebibytes("RssAnon"),
                    100.0 * role.cpuTime().minus(before.get(i)).toMillis() / IDLE.toMillis());
        }
    }
}
