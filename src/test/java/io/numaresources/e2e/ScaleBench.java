package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.e2e.SimulatedCluster.Batch;
import io.numaresources.scheduling.PodShapes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Prints the rate of binds and the roles' memory with simulated nodes. It fails if a node rejects our pod, or a role
 * dies. It leaves the cluster fit for nothing else.
 */
class ScaleBench {
    private static final Lab LAB = Lab.get();
    private static final Duration IDLE = Duration.ofSeconds(10);
    private static final Pattern WRITES = Pattern.compile(
            "(?m)^apiserver_request_total\\{.*,resource=\"(\\w+)\".*verb=\"(?:POST|PUT|PATCH|APPLY|DELETE)\".* (\\S+)$");

    private Pod scheduler;

    @Test
    void measure() throws IOException, InterruptedException {
        Stack.install(LAB);
        Schedulers.configure(LAB, "{\"replicas\":1}");
        LAB.await("the standby to go", () -> Schedulers.pods(LAB).size() == 1);
        scheduler = Schedulers.pods(LAB).getFirst();
        try (var cluster = new SimulatedCluster(LAB)) {
            LAB.kubectl("cordon", "node-0", "node-1");
            // They would give the simulated nodes exporter pods of their own, and find their kubelets dead.
            LAB.service("control", "kube-controller-manager", "stop");
            LAB.service("control", "kube-scheduler", "stop");
            stopScheduler();
            for (String size :
                    System.getenv().getOrDefault("BENCH_NODES", "500 5000").split(" ", -1)) {
                measure(cluster, Integer.parseInt(size));
            }
        }
    }

    private void measure(SimulatedCluster cluster, int nodes) throws IOException, InterruptedException {
        System.out.printf("%n%,d nodes with %,d pods%n", nodes, nodes * SimulatedNode.PODS);
        cluster.growTo(nodes);
        int pods = nodes <= 1_000 ? 1_000 : 500;
        // The default scheduler runs before and after ours, as each pod makes the next a little dearer.
        Batch before = byDefault(cluster, pods, true);
        startScheduler();
        cluster.schedule(PodShapes.SCHEDULER, pods / 2);
        Batch ours = cluster.schedule(PodShapes.SCHEDULER, 2 * pods);
        inspect(cluster, nodes);
        stopScheduler();
        Batch after = byDefault(cluster, pods, true);
        double theirs = 2 / (1 / before.podsPerSecond() + 1 / after.podsPerSecond());
        System.out.printf(
                "  Pods bound per second: ours %.0f, default %.0f (%.0f before, %.0f after), ratio %.2f%n",
                ours.podsPerSecond(),
                theirs,
                before.podsPerSecond(),
                after.podsPerSecond(),
                ours.podsPerSecond() / theirs);
        double sampling = byDefault(cluster, pods, false).podsPerSecond();
        System.out.printf(
                "  The default scheduler with its own sampling: %.0f, ratio %.2f%n",
                sampling, ours.podsPerSecond() / sampling);
        System.out.printf(
                "  CPU ms for each pod, ours: %s%n    default, before: %s%n    default, after: %s%n",
                ours.cpuPerPod(), before.cpuPerPod(), after.cpuPerPod());
        timeCommands(nodes);
    }

    private static void timeCommands(int nodes) throws IOException {
        String dump = "target/dump-%d.json".formatted(nodes);
        String workload =
                Files.writeString(Path.of("target/bench-workload.yaml"), """
                {kind: Deployment, metadata: {name: more}, spec: {replicas: 200, template: {spec: {tolerations: [{operator: Exists}],
                  containers: [{name: main, resources: {limits: {cpu: 12, memory: 8Gi}}}]}}}}
                """).toString();
        var times = new ArrayList<String>();
        for (String command : List.of(
                "dump",
                "nodes",
                "explain -f " + workload,
                "capacity -f " + workload,
                "can-drain worker-0000.example.com",
                "capacity --from " + dump + " -f " + workload)) {
            long start = System.nanoTime();
            Command answer = CommandLineIT.numa(command.split(" ", -1));
            times.add("%s %.1f"
                    .formatted(command.replaceAll(" (-f|worker|target).*", ""), (System.nanoTime() - start) / 1e9));
            assertThat(answer.exitCode()).as(answer.err()).isLessThan(2);
            if (command.equals("dump")) {
                Files.writeString(Path.of(dump), answer.out());
            }
        }
        System.out.printf("  Seconds for kubectl numa: %s%n", String.join(", ", times));
        long start = System.nanoTime();
        LAB.kubectl("get", "pods", "--all-namespaces");
        System.out.printf("  Seconds for kubectl get pods --all-namespaces: %.1f%n", (System.nanoTime() - start) / 1e9);
    }

    private static void inspect(SimulatedCluster cluster, int nodes) throws InterruptedException {
        assertThat(cluster.rejected())
                .as("pods that we bound and a node refused")
                .isZero();
        printRequests();
        printIdleWrites();
        for (String role : new String[] {"extender", "operator"}) {
            System.out.printf("  The %s: at most %d MiB resident%n", role, new Footprint(role).mebibytes("VmHWM"));
        }
        var status = LAB.client()
                .resources(NUMAResourcesOperator.class)
                .list()
                .getItems()
                .getFirst()
                .getStatus();
        assertThat(status.topology().nodes())
                .as("nodes that the operator has judged")
                .isGreaterThanOrEqualTo(nodes);
        assertThat(LAB.client()
                        .pods()
                        .inNamespace(Stack.NAMESPACE)
                        .withLabel("app")
                        .list()
                        .getItems())
                .flatMap(pod -> pod.getStatus().getContainerStatuses())
                .allMatch(container -> container.getRestartCount() == 0, "never restarted");
    }

    private static Batch byDefault(SimulatedCluster cluster, int pods, boolean everyNode) throws IOException {
        try (var _ = new DefaultScheduler(LAB, everyNode)) {
            cluster.schedule(DefaultScheduler.NAME, pods / 4);
            return cluster.schedule(DefaultScheduler.NAME, pods);
        }
    }

    /** Each scheduler is measured with the other gone. */
    private void stopScheduler() {
        LAB.client().resource(scheduler).delete();
        LAB.await("the scheduler to go", () -> Schedulers.pods(LAB).isEmpty());
    }

    private void startScheduler() {
        Instant start = Instant.now();
        LAB.client()
                .resource(new PodBuilder(scheduler)
                        .editMetadata()
                        .withResourceVersion(null)
                        .withUid(null)
                        .withManagedFields()
                        .endMetadata()
                        .withStatus(null)
                        .build())
                .create();
        LAB.await(
                "the scheduler",
                Duration.ofMinutes(5),
                () -> LAB.client().resource(scheduler).isReady());
        System.out.printf(
                "  Our scheduler's pod is Ready after %d s%n",
                Duration.between(start, Instant.now()).toSeconds());
    }

    private static void printRequests() {
        try (var metrics = new Metrics(LAB)) {
            String text = metrics.scrape(Schedulers.leader(LAB)).body();
            double calls = value(text, "numa_extender_request_seconds_count{verb=\"filter\"}");
            System.out.printf(
                    "  Filter calls, with the wait for the last bind: mean %.1f ms, %.1f%% within 10 ms; %.0f bind conflicts%n",
                    1e3 * value(text, "numa_extender_request_seconds_sum{verb=\"filter\"}") / calls,
                    100 * value(text, "numa_extender_request_seconds_bucket{verb=\"filter\",le=\"0.01\"}") / calls,
                    value(text, "numa_extender_binds_total{outcome=\"conflict\"}"));
        }
    }

    private static double value(String metrics, String series) {
        return metrics.lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findAny()
                .orElseThrow(() -> new AssertionError("no " + series + " in\n" + metrics));
    }

    private static void printIdleWrites() throws InterruptedException {
        Thread.sleep(IDLE);
        Instant start = Instant.now();
        Map<String, Long> before = writes();
        Thread.sleep(IDLE);
        Map<String, Long> since = writes();
        since.replaceAll((resource, count) -> count - before.getOrDefault(resource, 0L));
        since.values().removeIf(count -> count == 0);
        System.out.printf(
                "  Writes of all clients in %d idle seconds: %s; events came from %s%n",
                IDLE.toSeconds(), since, eventSourcesSince(start));
    }

    private static Set<String> eventSourcesSince(Instant start) {
        return LAB
                .client()
                .v1()
                .events()
                .inAnyNamespace()
                .withoutField("reason", "Scheduled")
                .list()
                .getItems()
                .stream()
                .filter(event -> event.getLastTimestamp() != null
                        && !Instant.parse(event.getLastTimestamp()).isBefore(start.minusSeconds(1)))
                .map(event -> event.getSource().getComponent())
                .collect(Collectors.toSet());
    }

    private static Map<String, Long> writes() {
        var counts = new TreeMap<String, Long>();
        WRITES.matcher(LAB.client().raw("/metrics"))
                .results()
                .forEach(line -> counts.merge(line.group(1), (long) Double.parseDouble(line.group(2)), Long::sum));
        return counts;
    }
}
