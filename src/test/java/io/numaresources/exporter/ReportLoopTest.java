package io.numaresources.exporter;

import static io.numaresources.standin.StandInKubelet.number;
import static io.numaresources.standin.StandInNode.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.serving.ApiClient;
import io.numaresources.standin.StandInNode;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole exporter on a stand-in node, with a clock that moves only when a test moves it. */
class ReportLoopTest {
    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private volatile Instant now = Instant.now();
    private StandInNode node;
    private ReportLoop loop;
    private Thread thread;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        node = new StandInNode(root, 16);
        node.start("first", 2, 3);
        node.start("second", 8, 9);
        ApiClient client = node.api().client();
        var view = new ApiView(client, NAME);
        var socket = new PodResourcesSocket(node.socket(), Duration.ofMinutes(1));
        var settings = new KubeletPort(client);
        var machines = new MachineSource(
                new Sysfs(node.sysfs()), (self, _) -> settings.read(self.configz()), Duration.ofSeconds(10));
        loop = new ReportLoop(
                NAME, StandInNode.SETTINGS, view, socket, machines, new CpuCounter(settings::allocatedCpus), () -> now);
        thread = Thread.ofPlatform().start(() -> {
            try (view;
                    socket) {
                loop.run(new Publisher(client, view, StandInNode.SETTINGS.group(), metrics));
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
        node.close();
    }

    @Test
    void podsComeAndGoInTheReport() {
        node.start("third", 4, 5);
        await(() -> node.reportedPods().contains("third"));
        assertThat(report().pods().getLast().listed().cpus()).isEqualTo(CpuSet.of(4, 5));
        assertThat(report().pods()).allMatch(pod -> pod.uid() != null);

        node.remove("first");
        await(() -> node.reportedPods().equals(List.of("second", "third")));
    }

    @Test
    void neitherAnotherOrderNorAPodThatHoldsNothingIsWritten() {
        double before = writes();

        node.start("shared");
        awaitListings(5);

        assertThat(writes()).isEqualTo(before);
    }

    @Test
    void aPodThatTheApiDoesNotShowIsHeldBackOnlyForAMoment() {
        node.kubelet().list("default", "static", List.of(number(3, 6)));
        awaitListings(3);
        assertThat(node.reportedPods()).doesNotContain("static");

        now = now.plusSeconds(1);

        await(() -> node.reportedPods().contains("static"));
    }

    @Test
    void aWatchThatHasGoneDeafIsStartedOver() {
        node.api().store().unheard(() -> node.start("third", 4, 5));
        awaitListings(3);

        now = now.plusSeconds(6);

        await(() -> node.reportedPods().contains("third")
                && report().pods().stream().allMatch(pod -> pod.uid() != null));
    }

    @Test
    void aChangeOfTheNodeAloneIsPublished() {
        ObjectNode rebooted = node.api().store().get("nodes", "", NAME).orElseThrow();
        rebooted.withObject("/status/nodeInfo").put("bootID", "second");
        node.api().store().put("nodes", rebooted);

        await(() -> report().bootId().equals("second"));
    }

    @Test
    void aStoppedKubeletIsReportedWithItsPodsKept() throws IOException {
        node.kubelet().close();
        await(() -> !report().problems().isEmpty());
        assertThat(report().problems())
                .extracting(ExporterProblem::kind)
                .containsExactly(ExporterProblem.Kind.KubeletUnreachable);
        assertThat(node.reportedPods()).containsExactly("first", "second");

        node.kubelet().start();
        await(() -> report().problems().isEmpty());
    }

    @Test
    void aStartingKubeletThatListsNothingYetDropsNoStaticPod() {
        node.kubelet().list("default", "static", List.of(number(3, 6)));
        awaitListings(2);
        now = now.plusSeconds(1);
        await(() -> node.reportedPods().contains("static"));

        node.kubelet().unlistAll();

        await(() -> !report().problems().isEmpty());
        assertThat(node.reportedPods()).contains("static");
    }

    @Test
    void itIsUnreadyWhileItCannotPublish() {
        node.api().forbid(_ -> true);
        node.start("third", 4, 5);
        await(() -> metrics.counter("numa.exporter.writes", "outcome", "failed").count() > 0);

        now = now.plusSeconds(10);
        awaitListings(2);
        assertThat(loop.isReady()).isFalse();
        assertThat(loop.isLive()).isTrue();

        node.api().forbid(_ -> false);
        now = now.plusSeconds(1);
        await(loop::isReady);
        assertThat(node.reportedPods()).contains("third");
    }

    private Report report() {
        return node.report().orElseThrow();
    }

    private double writes() {
        return metrics.counter("numa.exporter.writes", "outcome", "written").count();
    }

    private void awaitListings(int more) {
        int enough = node.kubelet().listings() + more;
        await(() -> node.kubelet().listings() >= enough);
    }

    private static void await(Callable<Boolean> condition) {
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
    }
}
