package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportPublisherTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private final FakeNodeApi node = new FakeNodeApi();
    private final ReportPublisher publisher = new ReportPublisher(node, node.view, "ours", metrics);
    private Machine machine;

    @BeforeEach
    void start(@TempDir Path root) throws Exception {
        var nothing = new PodResources.Allocatable(CpuSet.EMPTY, List.of(), Map.of());
        machine = new Machine(
                MachineSource.unknown(nothing), SysfsFiles.write(root, 8).zones(), CpuSet.EMPTY, List.of());
    }

    @Test
    void itWritesOnlyWhatHasChanged() {
        publish(report("ours", "first"), 0);
        publish(report("ours", "first"), 1);
        publish(report("ours", "first"), 2);
        assertThat(writes("written")).isEqualTo(1);

        publish(report("ours", "second"), 3);

        assertThat(node.report()).map(Report::bootId).contains("second");
        assertThat(node.getReport()
                        .getMetadata()
                        .getOwnerReferences()
                        .getFirst()
                        .getUid())
                .isEqualTo("node-uid");
        assertThat(writes("written")).isEqualTo(2);
        assertThat(publisher.isInStep()).isTrue();
    }

    @Test
    void theSameReportIsWrittenAgainAfterADeletion() {
        publish(report("ours", "first"), 0);
        NodeResourceTopology updated = report("ours", "second");
        publish(updated, 1);

        node.delete();
        publish(updated, 2);

        assertThat(node.report()).map(Report::bootId).contains("second");
        assertThat(writes("failed")).isZero();
    }

    @Test
    void othersLabelsAndAnnotationsStay() {
        NodeResourceTopology earlier = report("ours", "first");
        earlier.getMetadata().setLabels(Map.of("team", "radio"));
        earlier.getMetadata().setAnnotations(Map.of("note", "kept", "rte.example.com/fingerprint", "stale"));
        node.put(earlier);

        publish(report("ours", "second"), 0);

        var metadata = node.getReport().getMetadata();
        assertThat(metadata.getLabels()).containsOnlyKeys("team");
        assertThat(metadata.getAnnotations()).containsOnlyKeys("note", "topology.node.k8s.io/fingerprint");
    }

    @Test
    void aFailedWriteIsTriedAgainAfterAPause() {
        node.down = true;
        publish(report("ours", "first"), 0);
        node.down = false;

        publish(report("ours", "first"), 0);
        assertThat(publisher.isInStep()).isFalse();
        assertThat(writes("failed")).isEqualTo(1);

        publish(report("ours", "first"), 1);
        assertThat(publisher.isInStep()).isTrue();
        assertThat(node.report()).isPresent();
    }

    @Test
    void aReportWhoseOwnerMayNotChangeIsWrittenWithoutOne() {
        node.put(report("ours", "first"));
        node.forbidden = written -> !written.getMetadata().getOwnerReferences().isEmpty();

        publish(report("ours", "second"), 0);
        publish(report("ours", "second"), 1);

        assertThat(node.report()).map(Report::bootId).contains("second");
    }

    @Test
    void aSecondWriterIsAProblemForAWhileAndIsNotRaced() {
        publish(report("ours", "first"), 0);
        node.put(report("theirs", "first"));

        publish(report("ours", "first"), 1);
        assertThat(node.report()).map(Report::group).contains("theirs");
        publish(report("ours", "first"), 2);
        assertThat(node.report()).map(Report::group).contains("ours");

        assertThat(publisher.problem(START.plusSeconds(60)))
                .map(ExporterProblem::kind)
                .contains(ExporterProblem.Kind.TwoExporters);
        assertThat(publisher.problem(START.plusSeconds(90))).isEmpty();
    }

    @Test
    void aListingNeverReplacesALaterOneOfTheExporterBesideIt() {
        publish(report("ours", "first"), 0);

        publisher.followWatch(START.plusSeconds(1));
        node.put(report("ours", "later"));
        publisher.publish(report("ours", "earlier"), "node-uid", START.plusSeconds(1));

        assertThat(node.report()).map(Report::bootId).contains("later");
        assertThat(publisher.problem(START.plusSeconds(1))).isEmpty();
    }

    private NodeResourceTopology report(String group, String bootId) {
        return NrtWriter.write(
                "node", new Report(machine, bootId, group, List.of(), List.of()), List.of(), Fingerprinting.Enabled);
    }

    private void publish(NodeResourceTopology report, int second) {
        publisher.followWatch(START.plusSeconds(second));
        publisher.publish(report, "node-uid", START.plusSeconds(second));
    }

    private double writes(String outcome) {
        return metrics.counter("numa.exporter.writes", "outcome", outcome).count();
    }
}
