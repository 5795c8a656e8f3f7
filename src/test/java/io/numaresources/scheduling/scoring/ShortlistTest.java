package io.numaresources.scheduling.scoring;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.pending;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Twice as many empty nodes as a shortlist holds. */
class ShortlistTest {
    private final SchedulerCache cache = new SchedulerCache(TestPods.NAMESPACE);
    private final List<TestNode> nodes = IntStream.range(0, 2 * NodeScores.SHORTLIST)
            .mapToObj(i -> new TestNode(cache, "n" + i, Machines.DEFAULT))
            .toList();
    private final List<String> names = nodes.stream().map(node -> node.name).toList();

    @Test
    void aPodWithPreferencesKeepsEveryNodeThatFits() {
        nodes.getFirst().run("full", "16 + 16");

        assertThat(evaluator(Strategy.LeastAllocated).candidates(pending("p", "2"), names, true, START))
                .isEqualTo(names.subList(1, names.size()));
    }

    @Test
    void onlyTheBestScoreIsListed() {
        nodes.getLast().run("half", "16 memory=60Gi");

        assertThat(shortlist(Strategy.MostAllocated, "2")).containsExactly(names.getLast());
    }

    @Test
    void amongEqualScoresTheStrategyPicksByRequestsEvenForAPodThatHoldsNothing() {
        nodes.getFirst().run("first", "1 burstable");
        nodes.getLast().bind("last", "1");

        for (String shape : List.of("2", "2 burstable")) {
            assertThat(shortlist(Strategy.MostAllocated, shape))
                    .hasSize(NodeScores.SHORTLIST)
                    .contains(names.getFirst(), names.getLast());
            assertThat(shortlist(Strategy.LeastAllocated, shape))
                    .hasSize(NodeScores.SHORTLIST)
                    .doesNotContain(names.getFirst(), names.getLast());
        }
    }

    @Test
    void aNodeThatPodsShouldAvoidIsListedAndCrowdsOutNoOther() {
        nodes.getLast().run("half", "16 memory=60Gi");
        NodeSummary plain = TestNode.facts(names.getLast(), "boot");
        replace(
                plain,
                List.of(new Taint("PreferNoSchedule", "leaving", null, null)),
                plain.capacity(),
                plain.allocatable());

        assertThat(shortlist(Strategy.MostAllocated, "2"))
                .hasSize(NodeScores.SHORTLIST + 1)
                .contains(plain.name());
    }

    @Test
    void theOnlyNodeWithRoomIsListedAndNoneWithout() {
        nodes.stream().skip(1).forEach(node -> node.run("on-" + node.name, "10 + 10"));

        assertThat(shortlist(Strategy.MostAllocated, "8")).containsExactly(names.getFirst());
        assertThat(shortlist(Strategy.MostAllocated, "18")).isEmpty();
    }

    @Test
    void equalNodesTakeTurns() {
        var listed = new HashSet<String>();
        for (int i = 0; i < 100; i++) {
            listed.addAll(evaluator(Strategy.LeastAllocated).candidates(pending("p" + i, "2"), names, false, START));
        }

        assertThat(listed).containsAll(names);
    }

    @Test
    void aPodThatRequestsNothingKeepsEveryNode() {
        var weightless = new PodBuilder()
                .withNewMetadata()
                .withName("p")
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withName("c")
                .endContainer()
                .endSpec();

        assertThat(evaluator(Strategy.LeastAllocated).candidates(PodInfo.of(weightless.build()), names, false, START))
                .isEqualTo(names);
    }

    @Test
    void aLargerNodeThatThePodWouldFillLessIsListedBeforeEmptyOnes() {
        nodes.getLast().run("some", "4 burstable");
        NodeSummary plain = TestNode.facts(names.getLast(), "boot");
        var larger = new HashMap<>(plain.allocatable());
        larger.put("cpu", 128_000L);
        replace(plain, List.of(), larger, larger);

        assertThat(shortlist(Strategy.LeastAllocated, "12 burstable")).contains(plain.name());
    }

    private void replace(
            NodeSummary node, List<Taint> taints, Map<String, Long> capacity, Map<String, Long> allocatable) {
        cache.putNode(new NodeSummary(
                node.name(),
                node.uid(),
                node.bootId(),
                node.kubeletVersion(),
                node.labels(),
                taints,
                capacity,
                allocatable,
                NodeSummary.DEFAULT_KUBELET_PORT,
                Instant.EPOCH));
    }

    private List<String> shortlist(Strategy strategy, String shape) {
        return evaluator(strategy).candidates(pending("p", shape), names, false, START);
    }

    private NodeEvaluator evaluator(Strategy strategy) {
        return new NodeEvaluator(cache, TestNode.settings(strategy, false));
    }
}
