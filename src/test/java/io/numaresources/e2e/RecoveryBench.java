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
        // A real one exits as it loses its lease. The lab's has none, and would go on to find every node dead.
        LAB.service("control", "kube-controller-manager", "stop");
        LAB.service("control", "kube-apiserver", "stop");
        Thread.sleep(OUTAGE);
        LAB.service("control", "kube-apiserver", "start");
        LAB.await(
                "the API server",
                () -> LAB.tryKubectl("", "get", "--raw=/readyz").exitCode() == 0);
        start = System.nanoTime();
        LAB.service("control", "kube-controller-manager", "start");
        print("The API server is back after two minutes, until a pod is bound", untilBound("after-outage", start));

        Stack.awaitCalm(LAB);
        Schedulers.signal(LAB, Schedulers.leader(LAB), "secondary-scheduler", "SIGKILL");
        print(
                "The leading kube-scheduler is killed, until a pod is bound",
                untilBound("after-kill", System.nanoTime()));
    }

    /** It reads the pod, as the test's own watch is slow to return from an outage. */
    private long untilBound(String name, long start) {
        pods.create(name, "2");
        LAB.await(
                "a bind",
                () -> LAB.client()
                                .pods()
                                .inNamespace(pods.namespace())
                                .withName(name)
                                .require()
                                .getSpec()
                                .getNodeName()
                        != null);
        return System.nanoTime() - start;
    }

    private static void print(String what, long nanos) {
        System.out.printf("%-66s %5.1f s%n", what, nanos / 1e9);
    }
}
