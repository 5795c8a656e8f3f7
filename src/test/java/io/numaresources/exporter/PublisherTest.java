package io.numaresources.exporter;

import static io.numaresources.standin.StandInNode.NAME;
import static io.numaresources.standin.StandInNode.REPORTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.standin.StandInApi;
import io.numaresources.standin.StandInNode;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.Machine;
import io.numaresources.topology.NrtWriter;
import io.numaresources.topology.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private StandInNode node;
    private ApiView view;
    private Publisher publisher;
    private Machine machine;

    @BeforeEach
    void start(@TempDir Path root) throws Exception {
        node = new StandInNode(root, 8);
        var nothing = new PodResources.Allocatable(CpuSet.EMPTY, List.of(), Map.of());
        machine = new Machine(MachineSource.unknown(nothing), new Sysfs(node.sysfs()).zones(), CpuSet.EMPTY, List.of());
        view = new ApiView(node.api().client(), NAME);
        publisher = new Publisher(node.api().client(), view, "ours", metrics);
        awaitWatch();
    }

    @AfterEach
    void stop() {
        view.close();
        node.close();
    }

    @Test
    void itWritesOnlyWhatHasChanged() {
        publish(report("ours", "first"), 0);
        publish(report("ours", "first"), 1);
        awaitWatch();
        publish(report("ours", "first"), 2);
        assertThat(writes("written")).isEqualTo(1);

        publish(report("ours", "second"), 3);

        assertThat(node.report()).map(Report::bootId).contains("second");
        assertThat(node.stored()
                        .orElseThrow()
                        .at("/metadata/ownerReferences/0/uid")
                        .asText())
                .isEqualTo("node-uid");
        assertThat(writes("written")).isEqualTo(2);
        assertThat(publisher.isInStep()).isTrue();
    }

    @Test
    void theSameReportIsWrittenAgainAfterADeletion() {
        publish(report("ours", "first"), 0);
        NodeResourceTopology updated = report("ours", "second");
        publish(updated, 1);
        awaitWatch();

        node.api().store().remove(REPORTS, "", NAME);
        await().until(() -> view.reportDeletions() == 1);
        publish(updated, 2);

        assertThat(node.report()).map(Report::bootId).contains("second");
        assertThat(writes("failed")).isZero();
    }

    @Test
    void othersLabelsAndAnnotationsStay() {
        ObjectNode earlier = StandInApi.JSON.valueToTree(report("ours", "first"));
        earlier.withObject("/metadata/labels").put("team", "radio");
        earlier.withObject("/metadata/annotations").put("note", "kept").put("rte.example.com/fingerprint", "stale");
        node.api().store().put(REPORTS, earlier);
        awaitWatch();

        publish(report("ours", "second"), 0);

        var metadata = StandInApi.JSON
                .convertValue(node.stored().orElseThrow(), NodeResourceTopology.class)
                .getMetadata();
        assertThat(metadata.getLabels()).containsOnlyKeys("team");
        assertThat(metadata.getAnnotations()).containsOnlyKeys("note", "topology.node.k8s.io/fingerprint");
    }

    @Test
    void aFailedWriteIsTriedAgainAfterAPause() throws IOException {
        node.api().close();
        publish(report("ours", "first"), 0);
        node.api().start();

        publish(report("ours", "first"), 0);
        assertThat(publisher.isInStep()).isFalse();
        assertThat(writes("failed")).isEqualTo(1);

        publish(report("ours", "first"), 1);
        assertThat(publisher.isInStep()).isTrue();
        assertThat(node.report()).isPresent();
    }

    @Test
    void aReportWhoseOwnerMayNotChangeIsWrittenWithoutOne() {
        node.api().store().put(REPORTS, StandInApi.JSON.valueToTree(report("ours", "first")));
        node.api().forbid(written -> written.path("metadata").has("ownerReferences"));
        awaitWatch();

        publish(report("ours", "second"), 0);
        publish(report("ours", "second"), 1);

        assertThat(node.report()).map(Report::bootId).contains("second");
    }

    @Test
    void aSecondWriterIsAProblemForAWhileAndIsNotRaced() {
        publish(report("ours", "first"), 0);
        node.api().store().put(REPORTS, StandInApi.JSON.valueToTree(report("theirs", "first")));
        awaitWatch();

        publish(report("ours", "first"), 1);
        assertThat(node.report()).map(Report::group).contains("theirs");
        publish(report("ours", "first"), 2);
        assertThat(node.report()).map(Report::group).contains("ours");

        assertThat(publisher.problem(START.plusSeconds(60)))
                .map(ExporterProblem::kind)
                .contains(ExporterProblem.Kind.TwoExporters);
        assertThat(publisher.problem(START.plusSeconds(90))).isEmpty();
    }

    private NodeResourceTopology report(String group, String bootId) {
        return NrtWriter.write(
                NAME, new Report(machine, bootId, group, List.of(), List.of()), List.of(), Fingerprinting.Enabled);
    }

    private void publish(NodeResourceTopology report, int second) {
        publisher.publish(report, "node-uid", START.plusSeconds(second));
    }

    private void awaitWatch() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> view.hasSynced()
                        && view.stored()
                                .map(seen -> seen.getMetadata().getResourceVersion())
                                .equals(node.stored()
                                        .map(stored -> stored.at("/metadata/resourceVersion")
                                                .asText())));
    }

    private double writes(String outcome) {
        return metrics.counter("numa.exporter.writes", "outcome", outcome).count();
    }
}
