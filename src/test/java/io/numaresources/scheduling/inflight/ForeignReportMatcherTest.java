package io.numaresources.scheduling.inflight;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.PodFingerprint;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reports with only CPUs and a fingerprint, written a minute after the test's pods were bound. */
class ForeignReportMatcherTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);

    @Test
    void memoryThatIsInNoZoneHoldsNoPodBack() {
        report(16, 16);

        assertThat(node.fits("1 memory=100Mi")).isTrue();
    }

    @Test
    void podsThatTheFingerprintLeavesOutAreInFlight() {
        node.run("a", "10");
        report(6, 16, "a");
        assertThat(node.fits("10")).isTrue();

        node.bind("b", "10");

        assertThat(node.why("10"))
                .isEqualTo("needs 10 CPUs in one zone; zones have 6 and 6 free"
                        + " (judged conservatively, from another exporter's report)");
    }

    @Test
    void aFingerprintOfUnknownPodsHoldsBackOnlyPodsThatNeedAlignment() {
        report(6, 16, "stranger");

        assertThat(node.why("2")).contains("matches no set of its pods");
        assertThat(node.fits("2 burstable")).isTrue();
    }

    @Test
    void finishedPodsMayOrMayNotBeInTheFingerprint() {
        node.show(TestPods.at(Stage.FINISHED, node.run("job", "16")));

        report(16, 16);
        assertThat(node.fits("16 + 16")).isTrue();
        report(0, 16, "job");
        assertThat(node.fits("16")).isTrue();
    }

    @Test
    void aNameReusedAfterTheReportIsCountedAgain() {
        node.run("other", "10");
        report(6, 14, "other", "db");

        node.show(TestPods.since(START.plusSeconds(61), TestPods.pod("db~2", "10", node.name, Stage.STARTED)));

        assertThat(node.fits("8")).isFalse();
    }

    @Test
    void cpusThatAnInitContainerMayHideAreChargedToEveryZone() {
        node.run("holder", "10 init + 2");

        report(14, 16, "holder");

        assertThat(node.why("10")).contains("zones have 6 and 8 free");
    }

    @Test
    void evictionIsApprovedIfItFreesEnoughWhicheverZonesTheVictimsAreIn() {
        node.run("large", "12");
        node.run("medium", "6");
        report(4, 10, "large", "medium");
        var evaluator = new NodeEvaluator(node.cache, TestNode.SETTINGS);
        PodInfo pod = TestPods.pending("p", "12");

        assertThat(evaluator.fitTogether(
                        List.of(pod), node.cache.snapshot(node.name), Set.of("large")::contains, true, START))
                .isInstanceOf(FilterResult.Waits.class);
        assertThat(evaluator.fitTogether(
                        List.of(pod), node.cache.snapshot(node.name), Set.of("large", "medium")::contains, true, START))
                .isInstanceOf(FilterResult.Fits.class);
    }

    @Test
    void podsThatAReportDoesNotSubtractAreChargedInEveryWayThatTheyCouldLie() {
        node.run("a", "10");
        report(16, 16, "a");
        assertThat(node.fits("16")).as("one zone is empty, whichever it is").isTrue();

        node.run("b", "10");
        report(16, 16, "a", "b");
        assertThat(node.why("8")).contains("zones have 6 and 6 free");
        assertThat(node.fits("6")).isTrue();
    }

    @Test
    void podsThatFitOneZoneTogetherMayAlsoLieApart() {
        node.run("a", "6");
        node.run("b", "6");
        report(16, 16, "a", "b");

        assertThat(node.fits("12")).isFalse();
        assertThat(node.fits("10")).isTrue();
    }

    @Test
    void whatAReportSubtractsTooLittleIsChargedToEveryZone() {
        node.run("a", "10");
        node.run("b", "4");
        report(6, 16, "a", "b");

        assertThat(node.why("13")).contains("zones have 2 and 12 free");
    }

    private void report(int first, int second, String... covered) {
        String yaml = """
                metadata: {name: n, creationTimestamp: "%s"}
                topologyPolicies: [SingleNUMANodeContainerLevel]
                attributes:
                  - {name: nodeTopologyPodsFingerprintMethod, value: with-exclusive-resources}
                  - {name: nodeTopologyPodsFingerprint, value: %s}
                zones:
                  - {name: node-0, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 16, available: %d}]}
                  - {name: node-1, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 16, available: %d}]}
                """.formatted(
                        START.plusSeconds(60),
                        PodFingerprint.of(Stream.of(covered).map(TestPods::name).toList()),
                        first,
                        second);
        node.cache.putTopology(
                node.name, NrtReader.read(new KubernetesSerialization().unmarshal(yaml, NodeResourceTopology.class)));
    }
}
