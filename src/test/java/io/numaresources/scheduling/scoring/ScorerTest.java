package io.numaresources.scheduling.scoring;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.pending;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.cache.WorkloadMix;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScorerTest {
    private final TestNode empty = TestNode.of(Machines.DEFAULT);
    private final TestNode busy = TestNode.of(Machines.DEFAULT);

    @Test
    void leastAndMostAllocatedAreOpposites() {
        busy.run("resident", "16 memory=60Gi");

        assertThat(score(empty, Strategy.LeastAllocated, "4")).isGreaterThan(score(busy, Strategy.LeastAllocated, "4"));
        assertThat(score(empty, Strategy.MostAllocated, "4")).isLessThan(score(busy, Strategy.MostAllocated, "4"));
    }

    @Test
    void balancedAllocationEvensOutTheChosenZone() {
        busy.run("resident", "1 memory=40Gi");

        assertThat(score(busy, Strategy.BalancedAllocation, "10"))
                .isGreaterThan(score(empty, Strategy.BalancedAllocation, "10"));
    }

    @Test
    void weightsDecideWhichResourceMatters() {
        empty.run("gpus", "1 " + Machines.GPU + "=4");
        busy.run("cpus", "16");
        var byGpus = new Scorer(Strategy.MostAllocated, Map.of("cpu", 1L, Machines.GPU, 100L));
        var byCpus = new Scorer(Strategy.MostAllocated, Map.of("cpu", 100L, Machines.GPU, 1L));

        assertThat(score(empty, byGpus, "2")).isGreaterThan(score(busy, byGpus, "2"));
        assertThat(score(empty, byCpus, "2")).isLessThan(score(busy, byCpus, "2"));
    }

    @ParameterizedTest
    @EnumSource
    void narrowBeatsWideWhichBeatsNoPolicy(Strategy strategy) {
        TestNode none = TestNode.of(Machines.of(Alignment.NONE, Scope.POD, Map.of()));
        busy.run("resident", "16 memory=60Gi");
        TestNode grouped = TestNode.of(Machines.of(Alignment.BEST_EFFORT, Scope.POD, Map.of()));
        PodInfo creator = grouped.run("creator", "2 memory=100Gi");
        grouped.run("keeper", "2");
        grouped.delete(creator);
        grouped.report();

        assertThat(score(busy, strategy, "2")).isGreaterThan(score(grouped, strategy, "2"));
        assertThat(score(grouped, strategy, "2")).isGreaterThan(score(none, strategy, "2"));
    }

    @ParameterizedTest
    @EnumSource
    void restartRiskLosesToAnySafePlacementAndCanBeForbidden(Strategy strategy) {
        TestNode risky =
                TestNode.of(Machines.of(Alignment.SINGLE_NUMA_NODE, Scope.POD, Map.of("full-pcpus-only", "true")));
        risky.run("large", "14");
        busy.run("resident", "16 memory=60Gi");
        var strict = new NodeEvaluator(risky.cache, TestNode.settings(strategy, true));

        assertThat(score(risky, strategy, "6"))
                .isLessThan(score(busy, strategy, "6"))
                .isLessThan(score(empty, strategy, "6"));
        assertThat(strict.fit(pending("p", "6"), risky.name, START)).isInstanceOf(FilterResult.Waits.class);
        assertThat(strict.fit(pending("p", "4"), risky.name, START)).isInstanceOf(FilterResult.Fits.class);
    }

    @ParameterizedTest
    @EnumSource
    void aFullNodeScoresInRangeAndAnOvercommittedOneNotAtAll(Strategy strategy) {
        busy.run("a", "16");
        busy.bind("shared", "300 memory=900Gi burstable");

        assertThat(score(busy, strategy, "2")).isEqualTo(NodeEvaluator.WAITS);
        assertThat(score(empty, strategy, "16 memory=64Gi")).isBetween(6.0, 10.0);
    }

    private static double score(TestNode node, Strategy strategy, String shape) {
        return new NodeEvaluator(node.cache, TestNode.settings(strategy, false))
                .scores(pending("p", shape), List.of(node.name), START)[0];
    }

    private static double score(TestNode node, Scorer scorer, String shape) {
        return scorer.score(
                new NodeUtilization(node.cache.node(node.name).orElseThrow()),
                new ScoreRequest(pending("p", shape).demand(), scorer, WorkloadMix.NONE),
                ((FilterResult.Fits) node.fit(shape)).zones(),
                true,
                true);
    }
}
