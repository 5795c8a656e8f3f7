package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.numaresources.api.Names;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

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

    private static final int LARGE_PODS = 100;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void measure() throws InterruptedException {
        Stack.install(LAB);
        work();
        printUse();
        for (Footprint role : Footprint.ROLES) {
            System.out.printf(
                    "%s: ready %.1f s after its process started%n",
                    role.role(), restart(role).toMillis() / 1e3);
            Stack.install(LAB);
        }
        printLargeNode();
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
        while (!isReady(probes)) {
            if (Footprint.age(started).compareTo(Lab.PATIENCE) > 0) {
                throw new AssertionError("the new " + role.role() + " does not become ready");
            }
            Thread.sleep(50);
        }
        return Footprint.age(started);
    }

    private static boolean isReady(String probes) {
        try (var _ = URI.create("http://" + probes + "/readyz").toURL().openStream()) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** The pods are admitted and then wait for a volume: running them would leave a small machine no time. */
    private void printLargeNode() throws InterruptedException {
        Footprint exporters = Footprint.ROLES.getFirst();
        Set<ProcessHandle> others = exporters.processes().collect(Collectors.toSet());
        LAB.addNode("large", "--cores=48", "--memory-gib=256");
        try (var metrics = new Metrics(LAB)) {
            Stack.install(LAB);
            for (int round = 0; round < 3; round++) {
                pods.clear();
                List<String> names =
                        IntStream.range(0, LARGE_PODS).mapToObj(i -> "p" + i).toList();
                names.forEach(
                        name -> pods.create(name, "1", Workloads.on("large").andThen(FootprintBench::neverStarting)));
                names.forEach(pods::awaitAdmitted);
            }
            Stack.pods(LAB, Stack.NAMESPACE, PODS.get("exporter")).forEach(metrics::scrape);
            Thread.sleep(IDLE);
            ProcessHandle exporter = exporters
                    .processes()
                    .filter(process -> !others.contains(process))
                    .findAny()
                    .orElseThrow();
            System.out.printf(
                    "%nAn exporter on a node of 192 CPUs, 30 s after three rounds of %d pods: %d MiB resident, %d at its peak%n",
                    LARGE_PODS, Footprint.mebibytes(exporter, "VmRSS"), Footprint.mebibytes(exporter, "VmHWM"));
            pods.clear();
        } finally {
            LAB.removeNode("large");
        }
    }

    private static void neverStarting(PodSpec spec) {
        spec.setVolumes(List.of(new VolumeBuilder()
                .withName("absent")
                .withNewConfigMap()
                .withName("absent")
                .endConfigMap()
                .build()));
        spec.getContainers()
                .getFirst()
                .setVolumeMounts(List.of(new VolumeMountBuilder()
                        .withName("absent")
                        .withMountPath("/absent")
                        .build()));
    }

    private static double percentOfIdle(Duration used) {
        return 100.0 * used.toMillis() / IDLE.toMillis();
    }
}
