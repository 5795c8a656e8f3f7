package io.numaresources.e2e;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Prints how long a rollout takes, and how soon a pod is bound after a failover and after an outage of the API server. */
class RecoveryBench {
    private static final Lab LAB = Lab.get();
    private static final Duration OUTAGE = Duration.ofMinutes(2);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws InterruptedException {
        Stack.install(LAB);
        long start = System.nanoTime();
        Schedulers.configure(LAB, "{\"scoringStrategy\":{\"type\":\"MostAllocated\"}}");
        print("A changed spec, until its two replicas are rolled out", System.nanoTime() - start);

        Stack.awaitCalm(LAB);
        Schedulers.signal(LAB, Schedulers.leader(LAB), "secondary-scheduler", "SIGKILL");
        print("The leading kube-scheduler is killed, until a pod is bound", untilBound("after-kill"));

        Stack.awaitCalm(LAB);
        LAB.service("control", "kube-apiserver", "stop");
        Thread.sleep(OUTAGE);
        LAB.service("control", "kube-apiserver", "start");
        LAB.await(
                "the API server",
                () -> LAB.tryKubectl("", "get", "--raw=/readyz").exitCode() == 0);
        start = System.nanoTime();

        pods.create("after-outage", "2");
        LAB.await(
                "a bind",
                () -> LAB.client()
                                .pods()
                                .inNamespace(pods.namespace())
                                .withName("after-outage")
                                .require()
                                .getSpec()
                                .getNodeName()
                        != null);
        print("The API server is back after two minutes, until a pod is bound", System.nanoTime() - start);
    }

    private long untilBound(String name) {
        long start = System.nanoTime();
        pods.place(name, "2", _ -> {});
        return pods.boundAt(name) - start;
    }

    private static void print(String what, long nanos) {
        System.out.printf("%-66s %5.1f s%n", what, nanos / 1e9);
    }
}
