package io.numaresources.scheduling.requeue;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class UnschedulablePodsTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final UnschedulablePods waiting =
            new UnschedulablePods(node.cache, new NodeEvaluator(node.cache, TestNode.SETTINGS));

    @Test
    void aPodIsRequeuedOnceWhenItFitsAndNotBefore() {
        PodInfo first = node.run("first", "10");
        node.run("second", "10");
        PodInfo pod = turnAway("pod", "8");

        node.run("small", "2");
        assertThat(waiting.sweep(START)).isEmpty();

        node.delete(first);
        node.report();
        assertThat(waiting.sweep(START)).containsExactly(pod);
        node.report();
        assertThat(waiting.sweep(START)).isEmpty();
    }

    @Test
    void aNodeThatKubeSchedulerDidNotOfferRequeuesNobody() {
        node.run("first", "10");
        node.run("second", "10");
        turnAway("pod", "8");

        new TestNode(node.cache, "other", Machines.DEFAULT).report();

        assertThat(waiting.sweep(START)).isEmpty();
    }

    @Test
    void aPodIsRequeuedWhenItsReasonNoLongerHolds() {
        node.cache.putTopology(node.name, ParsedTopology.MISSING);
        PodInfo pod = turnAway("pod", "20");

        node.report();

        assertThat(waiting.sweep(START)).containsExactly(pod);
    }

    @Test
    void roomThatAppearsWhileAPodIsBeingTurnedAwayIsNotMissed() {
        PodInfo first = node.run("first", "10");
        node.run("second", "10");
        PodInfo pod = TestPods.pending("pod", "8");
        long version = node.cache.notifier().version();
        var verdict = (FilterResult.Waits) node.fit("8");

        node.delete(first);
        node.report();
        assertThat(waiting.sweep(START)).isEmpty();
        waiting.add(pod, Map.of(node.name, verdict), version, START);

        assertThat(waiting.sweep(START)).containsExactly(pod);
    }

    @Test
    void aCrowdIsWokenAFewAtATime() {
        node.cache.putTopology(node.name, ParsedTopology.MISSING);
        for (int i = 0; i < 12; i++) {
            turnAway("pod-" + i, "2");
        }
        assertThat(waiting.countByReason()).isEqualTo(Map.of("NoReport", 12));

        node.report();

        List<PodInfo> first = waiting.sweep(START);
        assertThat(first).hasSize(8);
        assertThat(waiting.sweep(START)).as("until those have been tried").isEmpty();
        first.forEach(pod -> waiting.remove(pod.name()));
        assertThat(waiting.sweep(START)).hasSize(4);
    }

    @Test
    void onlyTheClosestNodeGetsNumbers() {
        var rejected = new HashMap<String, FilterResult.Waits>();
        for (int taken = 10; taken <= 14; taken++) {
            var other = new TestNode(node.cache, "n" + taken, Machines.DEFAULT);
            other.run("a" + taken, Integer.toString(taken));
            other.run("b" + taken, Integer.toString(taken));
            rejected.put(other.name, (FilterResult.Waits) other.fit("8"));
        }

        assertThat(Set.copyOf(FilterMessages.texts(rejected).values()))
                .containsExactlyInAnyOrder(
                        "node (n10): needs 8 CPUs in one zone; zones have 6 and 6 free",
                        "no NUMA zone has enough free CPUs");
    }

    private PodInfo turnAway(String name, String shape) {
        PodInfo pod = TestPods.pending(name, shape);
        node.cache.putPod(pod);
        waiting.add(
                pod,
                Map.of(node.name, (FilterResult.Waits) node.fit(shape)),
                node.cache.notifier().version(),
                START);
        return pod;
    }
}
