package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExporterSettings;
import io.numaresources.exporter.podresources.AllocatableResponse;
import io.numaresources.exporter.podresources.ContainerEntry;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The exporter's loop between a fake kubelet and a fake API, with a clock that moves only when a test moves it. */
class ReportLoopTest {
    private static final ExporterSettings SETTINGS = new ExporterSettings(
            "all",
            ExporterSettings.Fingerprinting.EnabledExclusiveResources,
            10_000,
            false,
            List.of(),
            true,
            false,
            false);

    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private final FakeNodeApi api = new FakeNodeApi();
    private volatile Instant now = Instant.now();
    private FakePodResources kubelet;
    private ReportLoop loop;
    private Thread thread;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        kubelet = new FakePodResources(root.resolve("kubelet.sock"));
        kubelet.allocatable = AllocatableResponse.newBuilder()
                .addAllCpuIds(LongStream.range(2, 16).boxed().toList())
                .addMemory(FakePodResources.memory(SysfsFiles.ZONE_MEMORY, 0))
                .addMemory(FakePodResources.memory(SysfsFiles.ZONE_MEMORY, 1))
                .build();
        boot("first");
        run("first", 2, 3);
        run("second", 8, 9);
        var socket = new PodResourcesClient(root.resolve("kubelet.sock"), Duration.ofMinutes(1));
        KubeletPolicy policy = SysfsFiles.policy("""
                topologyManagerPolicy: single-numa-node
                cpuManagerPolicy: static
                memoryManagerPolicy: Static
                """);
        var machines = new MachineSource(SysfsFiles.write(root, 16), (_, _) -> policy, Duration.ofSeconds(10));
        loop = new ReportLoop(
                "node", SETTINGS, api.view, api, socket, machines, new CpuGaugeReader(_ -> Map.of()), () -> now);
        thread = Thread.ofPlatform().start(() -> {
            try (socket) {
                loop.run(new ReportPublisher(api, api.view, SETTINGS.group(), metrics));
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
        await(() -> loop.isReady() && report().problems().isEmpty());
    }

    @AfterEach
    void stop() throws InterruptedException {
        thread.interrupt();
        thread.join();
        kubelet.close();
    }

    @Test
    void podsComeAndGoInTheReport() {
        run("third", 4, 5);
        await(() -> reportedPods().contains("third"));
        assertThat(report().pods().getLast().listed().cpus()).isEqualTo(CpuSet.of(4, 5));
        assertThat(report().pods()).allMatch(pod -> pod.uid() != null);

        kubelet.pods.remove("first");
        api.view.removePod(new PodName("default", "first"));
        await(() -> reportedPods().equals(List.of("second", "third")));
    }

    @Test
    void neitherAnotherOrderNorAPodThatHoldsNothingIsWritten() {
        double before = writes();

        run("shared");
        awaitListings(5);

        assertThat(writes()).isEqualTo(before);
    }

    @Test
    void aPodThatTheApiDoesNotShowIsHeldBackOnlyForAMoment() {
        kubelet.put("static", ContainerEntry.newBuilder().addCpuIds(6));
        awaitListings(3);
        assertThat(reportedPods()).doesNotContain("static");

        now = now.plusSeconds(1);

        await(() -> reportedPods().contains("static"));
    }

    @Test
    void aWatchThatHasGoneDeafIsStartedOver() {
        admit("third", 4, 5);
        api.onRelist = () -> api.view.putPod(pod("third", 2, "Running"));
        awaitListings(3);

        now = now.plusSeconds(6);

        await(() -> reportedPods().contains("third") && report().pods().stream().allMatch(pod -> pod.uid() != null));
    }

    @Test
    void aChangeOfTheNodeAloneIsPublished() {
        boot("second");

        await(() -> report().bootId().equals("second"));
    }

    @Test
    void aStoppedKubeletIsReportedWithItsPodsKept() throws IOException {
        kubelet.close();
        await(() -> !report().problems().isEmpty());
        assertThat(report().problems())
                .extracting(ExporterProblem::kind)
                .containsExactly(ExporterProblem.Kind.KubeletUnreachable);
        assertThat(reportedPods()).containsExactly("first", "second");

        kubelet.start();
        await(() -> report().problems().isEmpty());
    }

    @Test
    void aStartingKubeletThatListsNothingYetDropsNoStaticPod() {
        kubelet.put("static", ContainerEntry.newBuilder().addCpuIds(6));
        awaitListings(2);
        now = now.plusSeconds(1);
        await(() -> reportedPods().contains("static"));

        kubelet.clear();

        await(() -> !report().problems().isEmpty());
        assertThat(reportedPods()).contains("static");
    }

    @Test
    void itIsUnreadyWhileItCannotPublish() {
        api.forbidden = _ -> true;
        run("third", 4, 5);
        await(() -> metrics.counter("numa.exporter.writes", "outcome", "failed").count() > 0);

        now = now.plusSeconds(10);
        awaitListings(2);
        assertThat(loop.isReady()).isFalse();
        assertThat(loop.isLive()).isTrue();

        api.forbidden = _ -> false;
        now = now.plusSeconds(1);
        await(loop::isReady);
        assertThat(reportedPods()).contains("third");
    }

    private void boot(String id) {
        api.view.putNode(new NodeBuilder()
                .withNewMetadata()
                .withName("node")
                .withUid("node-uid")
                .endMetadata()
                .withNewStatus()
                .addNewAddress("127.0.0.1", "InternalIP")
                .withNewNodeInfo()
                .withBootID(id)
                .withKubeletVersion("v1.34.3")
                .endNodeInfo()
                .endStatus()
                .build());
    }

    /** Binds, admits and starts a pod with those CPUs of one zone. With none it is Burstable. */
    private void run(String name, long... cpus) {
        api.view.putPod(pod(name, cpus.length, "Pending"));
        admit(name, cpus);
        api.view.putPod(pod(name, cpus.length, "Running"));
    }

    private void admit(String name, long... cpus) {
        var container = ContainerEntry.newBuilder()
                .addAllCpuIds(LongStream.of(cpus).boxed().toList());
        kubelet.put(
                name,
                cpus.length == 0
                        ? container
                        : container.addMemory(FakePodResources.memory(1L << 30, (int) cpus[0] / 8)));
    }

    private static Pod pod(String name, int cpus, String phase) {
        return ModelNode.pod(name, cpus == 0 ? "10m burstable" : Integer.toString(cpus), "node", phase);
    }

    private List<String> reportedPods() {
        return report().pods().stream().map(pod -> pod.name().name()).toList();
    }

    private Report report() {
        return api.report().orElseThrow();
    }

    private double writes() {
        return metrics.counter("numa.exporter.writes", "outcome", "written").count();
    }

    private void awaitListings(int more) {
        int enough = kubelet.listings.get() + more;
        await(() -> kubelet.listings.get() >= enough);
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
    }
}
