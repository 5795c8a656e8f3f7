package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.Names;
import io.numaresources.standin.RoleProcess;
import io.numaresources.standin.StandInNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Prints what each role uses on a small cluster and how soon it is ready, and what an exporter uses on a large node. */
class FootprintBench {
    private static final Lab LAB = Lab.get();

    /** The threads that a start leaves idle end after a minute. The peak includes them. */
    private static final Duration SETTLING = Duration.ofSeconds(50);

    private static final Duration IDLE = Duration.ofSeconds(30);
    private static final Map<String, String> PODS = Map.of(
            "exporter", "name=resource-topology",
            "operator", "app=numaresources-operator",
            "extender", "app=secondary-scheduler");

    private static final int LARGE_CPUS = 192;
    private static final int LARGE_PODS = 250;
    private static final int REPLACED_EACH_SECOND = 10;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure(@TempDir Path scratch) throws IOException, InterruptedException {
        Stack.install(LAB);
        work();
        printUse();
        for (Footprint role : Footprint.ROLES) {
            System.out.printf(
                    "%s: ready %.1f s after its process started%n",
                    role.role(), restart(role).toMillis() / 1e3);
            Stack.install(LAB);
        }
        printLargeNode(scratch);
    }

    private void work() {
        List<String> names = IntStream.range(0, 14).mapToObj(i -> "p" + i).toList();
        for (int burst = 0; burst < 3; burst++) {
            AtOnce.forEach(names, name -> pods.create(name, "4"));
            names.forEach(pods::awaitAdmitted);
            pods.clear();
        }
        try (var metrics = new Metrics(LAB)) {
            for (String selector : PODS.values()) {
                Stack.pods(LAB, Stack.NAMESPACE, selector)
                        .forEach(pod ->
                                LAB.await("a scrape", () -> metrics.scrape(pod).isSuccessful()));
            }
        }
    }

    private static void printUse() throws InterruptedException {
        Thread.sleep(SETTLING);
        List<Duration> before = Footprint.ROLES.stream().map(Footprint::cpuTime).toList();
        Thread.sleep(IDLE);
        System.out.printf(
                "%n%-10s %14s %10s %8s %16s%n", "Role", "resident, MiB", "anonymous", "peak", "idle, % of core");
        for (int i = 0; i < before.size(); i++) {
            Footprint role = Footprint.ROLES.get(i);
            System.out.printf(
                    "%-10s %14d %10d %8d %16.2f%n",
                    role.role(),
                    role.mebibytes("VmRSS"),
                    role.mebibytes("RssAnon"),
                    role.mebibytes("VmHWM"),
                    percentOfIdle(role.cpuTime().minus(before.get(i))));
        }
    }

    /** Deletes one of the role's pods, and returns the age of the new process when it first answers that it is ready. */
    private static Duration restart(Footprint role) throws InterruptedException {
        Set<ProcessHandle> old = role.processes().collect(Collectors.toSet());
        Pod pod = Stack.pods(LAB, Stack.NAMESPACE, PODS.get(role.role())).getFirst();
        LAB.client().resource(pod).delete();
        ProcessHandle started = LAB.awaitValue(
                "a new " + role.role(),
                () -> role.processes()
                        .filter(process -> !old.contains(process))
                        .findAny()
                        .orElse(null),
                _ -> true);
        String probes = Footprint.podAddress(started) + ":" + Names.HEALTH_PORT;
        while (!RoleProcess.isReady(probes)) {
            if (Footprint.age(started).compareTo(Lab.PATIENCE) > 0) {
                throw new AssertionError("the new " + role.role() + " does not become ready");
            }
            Thread.sleep(50);
        }
        return Footprint.age(started);
    }

    /** The image's exporter against stand-ins: 250 real pods would leave a small machine no time for anything else. */
    private static void printLargeNode(Path scratch) throws IOException, InterruptedException {
        try (var node = new StandInNode(scratch, LARGE_CPUS)) {
            IntStream.range(0, LARGE_PODS).forEach(serial -> start(node, serial));
            try (var exporter = new RoleProcess("exporter", node, List.of())) {
                LAB.await("the large node's exporter", exporter::isReady);
                exporter.scrape();
                System.out.printf(
                        "%nAn exporter on a stand-in node of %d CPUs and %d pods, %d replaced each second%n",
                        LARGE_CPUS, LARGE_PODS, REPLACED_EACH_SECOND);
                int serial = LARGE_PODS;
                for (int second = 0; second <= 60; second++) {
                    if (second % 10 == 0) {
                        System.out.printf(
                                "  after %2d s: %d MiB resident%n",
                                second, Footprint.mebibytes(exporter.handle(), "VmRSS"));
                    }
                    for (int i = 0; i < REPLACED_EACH_SECOND; i++, serial++) {
                        node.remove("p" + (serial - LARGE_PODS));
                        start(node, serial);
                        Thread.sleep(Duration.ofSeconds(1).dividedBy(REPLACED_EACH_SECOND));
                    }
                }
                probe(exporter, Duration.ofSeconds(3));
                Duration before = Footprint.cpuTime(exporter.handle());
                probe(exporter, IDLE);
                System.out.printf(
                        "  then idle: %.2f%% of a core, with %d pods in its report; its peak was %d MiB%n",
                        percentOfIdle(Footprint.cpuTime(exporter.handle()).minus(before)),
                        node.reportedPods().size(),
                        Footprint.mebibytes(exporter.handle(), "VmHWM"));
            }
        }
    }

    /** Every CPU but the reserved core has a pod of its own, and the other pods share. */
    private static void start(StandInNode node, int serial) {
        int cpu = 2 + serial % LARGE_PODS;
        node.start("p" + serial, cpu < LARGE_CPUS ? new int[] {cpu} : new int[0]);
    }

    /** Once a second, as a kubelet does. */
    private static void probe(RoleProcess exporter, Duration time) throws InterruptedException {
        for (long second = 0; second < time.toSeconds(); second++) {
            exporter.isReady();
            Thread.sleep(Duration.ofSeconds(1));
        }
    }

    private static double percentOfIdle(Duration used) {
        return 100.0 * used.toMillis() / IDLE.toMillis();
    }
}
