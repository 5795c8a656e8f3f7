package io.numaresources.scheduling.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node outside the groups, whose kubelet in fact aligns memory in zones of 31 and 32 GiB. */
class UnmanagedNodesTest {
    private static final Instant JOINED = TestPods.START;
    private static final Instant LATER = JOINED.plus(UnmanagedNodes.JOINING);
    private static final String LARGE = "500m memory=40Gi";

    private final TestNode node = TestNode.of(Machines.DEFAULT);

    @BeforeEach
    void leaveEveryGroup() {
        NodeSummary was = node.cache.nodes().getFirst();
        node.cache.putNode(new NodeSummary(
                was.name(),
                was.uid(),
                "a boot with no report",
                was.kubeletVersion(),
                was.labels(),
                was.taints(),
                was.capacity(),
                was.allocatable(),
                was.kubeletPort(),
                JOINED));
        node.cache.putGroup(
                "all",
                Optional.of(new ExporterNodeSelector("pool", false, Map.of("pool", "numa"), List.of(), List.of())));
        node.cache.removePod(TestNode.exporter(node.name).name());
        node.cache.putTopology(node.name, ParsedTopology.MISSING);
    }

    @Test
    void whatANewNodeTakesItsKubeletAdmits() {
        var random = new Random(1);
        int taken = 0;
        for (int i = 0; i < 300; i++) {
            String shape = "100m memory=%dMi".formatted(1 + random.nextInt(random.nextBoolean() ? 40_000 : 3_000));
            if (fits(shape, JOINED)) {
                assertThat(node.kubelet.admit(node.bind("p" + i, shape)))
                        .as(shape)
                        .isTrue();
                taken++;
            }
        }
        assertThat(taken).isGreaterThan(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {LARGE, "100m memory=1.1Gi", "100m example.com/gpu=2"})
    void aPodThatSomeKubeletRejectsWaitsUntilTheNodeIsNoLongerNew(String shape) {
        assertThat(fits(shape, LATER.minusSeconds(1))).isFalse();
        ChangedNodes changes = node.cache.follow();
        changes.take();

        node.cache.expire(LATER);

        assertThat(changes.take())
                .as("the nodes for which waiting pods are tried again")
                .contains(node.name);
        assertThat(fits(shape, LATER)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2 init + 100m"})
    void wholeCpusAlwaysNeedAReport(String shape) {
        assertThat(fits(shape, LATER)).isFalse();
    }

    @Test
    void aNeighbourThatMaySpanZonesKeepsSmallPodsOffANewNode() {
        assertThat(fits("100m", JOINED)).isTrue();
        node.bind("wide", "20");
        assertThat(fits("100m", JOINED)).isFalse();
    }

    @Test
    void aNodeWhoseLastReportShowedThatItAlignsIsNotTakenToHaveStopped() {
        node.cache.putNode(TestNode.facts(node.name, "boot"));

        assertThat(fits(LARGE, LATER)).isFalse();
        assertThat(fits("100m", LATER)).isTrue();
    }

    @Test
    void noNodeIsLeftOutOnPurposeBeforeAnyGroupExists() {
        node.cache.putGroup("all", Optional.empty());

        assertThat(fits(LARGE, LATER)).isFalse();
        assertThat(fits("100m", LATER)).isTrue();
    }

    private boolean fits(String shape, Instant now) {
        return new NodeEvaluator(node.cache, TestNode.SETTINGS)
                        .fit(TestPods.pending("candidate", shape), node.name, now)
                instanceof FilterResult.Fits;
    }
}
