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
 * its pods are too large for any node, and it never retries them.
 */
class BacklogBench {
    private static final Lab LAB = Lab.get();
    private static final int RUNS = 3;
    private static final String NAMESPACE = "backlog";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws IOException, InterruptedException {
        Stack.install(LAB);
        LAB.kubectl("create", "namespace", NAMESPACE);
        LAB.tryKubectl("", "create", "serviceaccount", "default", "-n", NAMESPACE);
        LAB.service("control", "kube-scheduler", "stop");
        try (var _ = new DefaultScheduler(LAB, false)) {
            int created = 0;
            for (String size :
                    System.getenv().getOrDefault("BENCH_WAITING", "1000 10000").split(" ", -1)) {
                System.out.printf(
                        "%n%,d waiting pods; seconds as the median of %d runs%n", Integer.parseInt(size), RUNS);
                measure(PodShapes.SCHEDULER, "17", created, Integer.parseInt(size));
                measure(DefaultScheduler.NAME, "40", created, Integer.parseInt(size));
                created = Integer.parseInt(size);
            }
        }
    }

    private void measure(String scheduler, String shape, int from, int to) throws InterruptedException {
        long before = writes();
        AtOnce.forRange(from, to, number -> {
            PodSpec spec = PodShapes.spec(shape);
            spec.setSchedulerName(scheduler);
            LAB.client()
                    .resource(SimulatedNode.pod(NAMESPACE, scheduler + "-" + number, spec))
                    .create();
        });
        settle();
        long arriving = writes() - before;
        var fresh = new double[RUNS];
        var waited = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            pods.place("leaves", "2", boundTo("node-0"));
            settle();
            pods.forceDelete("leaves");
            long start = System.nanoTime();
            pods.place("fresh", "2", spec -> spec.setSchedulerName(scheduler));
            fresh[run] = (pods.boundAt("fresh") - start) / 1e9;

            pods.place("blocks", "16", boundTo("node-1"));
            pods.create("waits", "16", on("node-1").andThen(spec -> spec.setSchedulerName(scheduler)));
            pods.awaitWaiting("waits", "0/2");
            settle();
            start = System.nanoTime();
            pods.forceDelete("blocks");
            pods.awaitAdmitted("waits");
            waited[run] = (pods.boundAt("waits") - start) / 1e9;
            pods.clear();
        }
        Arrays.sort(fresh);
        Arrays.sort(waited);
        System.out.printf(
                "  %-21s a new pod %.2f, a pod that has waited %.2f; writes for each waiting pod: %.1f as it arrives, %.1f in all the runs%n",
                scheduler,
                fresh[RUNS / 2],
                waited[RUNS / 2],
                arriving / (double) (to - from),
                (writes() - before - arriving) / (double) to);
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
