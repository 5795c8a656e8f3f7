package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.scheduling.PodShapes;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Prints the time to bind behind pods that wait, on real kubelets. Ours wait for a zone. The default scheduler knows of none, so
 * its pods are too large for any node.
 */
class BacklogBench {
    private static final Lab LAB = Lab.get();
    private static final int RUNS = 3;
    private static final Duration BACK_OFF = Duration.ofSeconds(11);
    private static final String NAMESPACE = "backlog";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws IOException, InterruptedException {
        LAB.kubectl("create", "namespace", NAMESPACE);
        LAB.tryKubectl("", "create", "serviceaccount", "default", "-n", NAMESPACE);
        LAB.kubectl("apply", "--server-side", "-f", "crds/noderesourcetopologies.topology.node.k8s.io.yaml");
        // Each runs alone, with only its own pods.
        LAB.service("control", "kube-scheduler", "stop");
        try (var _ = new DefaultScheduler(LAB, false)) {
            measure(DefaultScheduler.NAME, "40");
        }
        LAB.kubectl("delete", "--raw", "/api/v1/namespaces/%s/pods".formatted(NAMESPACE));
        LAB.service("control", "kube-scheduler", "start");
        Stack.install(LAB);
        LAB.service("control", "kube-scheduler", "stop");
        measure(PodShapes.SCHEDULER, "17");
    }

    private void measure(String scheduler, String shape) throws InterruptedException {
        int created = 0;
        for (String size :
                System.getenv().getOrDefault("BENCH_WAITING", "1000 10000").split(" ", -1)) {
            long before = writes();
            AtOnce.forRange(created, Integer.parseInt(size), number -> {
                PodSpec spec = PodShapes.spec(shape);
                spec.setSchedulerName(scheduler);
                LAB.client()
                        .resource(SimulatedNode.pod(NAMESPACE, scheduler + "-" + number, spec))
                        .create();
            });
            settle();
            double busy = median(() -> afterAnotherLeft(scheduler, Duration.ZERO));
            // After a rest no waiting pod is backing off, so all of them go before the new one.
            double rested = median(() -> afterAnotherLeft(scheduler, BACK_OFF));
            double writes = (writes() - before) / (double) (Integer.parseInt(size) - created);
            created = Integer.parseInt(size);
            System.out.printf(
                    "  %s behind %,d pods: a new pod %.2f s, or %.2f s after a rest; a pod that has waited %.2f s; %.1f writes for each waiting pod%n",
                    scheduler, created, busy, rested, median(() -> afterItsRoomAppears(scheduler)), writes);
            if (scheduler.equals(PodShapes.SCHEDULER)) {
                System.out.printf(
                        "    The extender: at most %d MiB resident%n", new Footprint("extender").mebibytes("VmHWM"));
            }
        }
    }

    private interface Run {
        double seconds() throws InterruptedException;
    }

    private double median(Run run) throws InterruptedException {
        var seconds = new double[RUNS];
        for (int i = 0; i < RUNS; i++) {
            seconds[i] = run.seconds();
            pods.clear();
        }
        Arrays.sort(seconds);
        return seconds[RUNS / 2];
    }

    private double afterAnotherLeft(String scheduler, Duration rest) throws InterruptedException {
        pods.place("leaves", "2", boundTo("node-0"));
        settle();
        Thread.sleep(rest);
        pods.forceDelete("leaves");
        long start = System.nanoTime();
        pods.place("fresh", "2", spec -> spec.setSchedulerName(scheduler));
        return (pods.boundAt("fresh") - start) / 1e9;
    }

    /** The pod in its way holds little in all, so that the others' messages stay as they are. */
    private double afterItsRoomAppears(String scheduler) throws InterruptedException {
        pods.place("blocks", "2 memory=32Gi", boundTo("node-1"));
        // Once the others have been tried again, it is the last in the queue.
        settle();
        pods.create("waits", "2 memory=32Gi", on("node-1").andThen(spec -> spec.setSchedulerName(scheduler)));
        pods.awaitWaiting("waits", "0/2");
        settle();
        Thread.sleep(BACK_OFF);
        long start = System.nanoTime();
        pods.forceDelete("blocks");
        pods.awaitAdmitted("waits");
        return (pods.boundAt("waits") - start) / 1e9;
    }

    /** Until the programs on the scheduling path are nearly idle. */
    private static void settle() throws InterruptedException {
        for (Duration used = Duration.ofDays(1); used.toMillis() > 150; ) {
            Duration before = CpuTimes.now().total();
            Thread.sleep(500);
            used = CpuTimes.now().total().minus(before);
        }
    }

    private static long writes() {
        return ApiRequests.total(ApiRequests.series(LAB, ApiRequests.WRITES, "pods", "status"))
                + ApiRequests.total(ApiRequests.series(LAB, ApiRequests.WRITES, "events", ""));
    }
}
