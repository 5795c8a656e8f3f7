package io.numaresources.placement;

import static io.numaresources.placement.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.topology.Reading;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WaitingPodsTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final WaitingPods waiting = new WaitingPods(node.ledger, new Placer(node.ledger, TestNode.SETTINGS));

    @Test
    void aPodIsWokenOnceWhenItFitsAndNotBefore() {
        PodFacts first = node.run("first", "10");
        node.run("second", "10");
        PodFacts pod = turnAway("pod", "8");

        node.run("small", "2");
        assertThat(waiting.sweep(START)).isEmpty();

        node.delete(first);
        node.report();
        assertThat(waiting.sweep(START)).containsExactly(pod);
        node.report();
        assertThat(waiting.sweep(START)).isEmpty();
    }

    @Test
    void aNodeThatKubeSchedulerDidNotOfferWakesNobody() {
        node.run("first", "10");
        node.run("second", "10");
        turnAway("pod", "8");

        new TestNode(node.ledger, "other", Machines.DEFAULT).report();

        assertThat(waiting.sweep(START)).isEmpty();
    }

    @Test
    void aPodIsWokenWhenItsReasonNoLongerHolds() {
        node.ledger.putReading(node.name, Reading.MISSING);
        PodFacts pod = turnAway("pod", "20");

        node.report();

        assertThat(waiting.sweep(START)).containsExactly(pod);
    }

    @Test
    void roomThatAppearsWhileAPodIsBeingTurnedAwayIsNotMissed() {
        PodFacts first = node.run("first", "10");
        node.run("second", "10");
        PodFacts pod = TestPods.pending("pod", "8");
        long version = node.ledger.version();
        var verdict = (Fit.Waits) node.fit("8");

        node.delete(first);
        node.report();
        assertThat(waiting.sweep(START)).isEmpty();
        waiting.add(pod, Map.of(node.name, verdict), version, START);

        assertThat(waiting.sweep(START)).containsExactly(pod);
    }

    @Test
    void aCrowdIsWokenAFewAtATime() {
        node.ledger.putReading(node.name, Reading.MISSING);
        for (int i = 0; i < 12; i++) {
            turnAway("pod-" + i, "2");
        }
        assertThat(waiting.countByReason()).isEqualTo(Map.of("NoReport", 12));

        node.report();

        assertThat(waiting.sweep(START)).hasSize(8);
        assertThat(waiting.needsSweep()).isTrue();
        assertThat(waiting.sweep(START)).hasSize(4);
    }

    @Test
    void onlyTheClosestNodeGetsNumbers() {
        var rejected = new HashMap<String, Fit.Waits>();
        for (int taken = 10; taken <= 14; taken++) {
            var other = new TestNode(node.ledger, "n" + taken, Machines.DEFAULT);
            other.run("a" + taken, Integer.toString(taken));
            other.run("b" + taken, Integer.toString(taken));
            rejected.put(other.name, (Fit.Waits) other.fit("8"));
        }

        assertThat(Set.copyOf(Rejections.texts(rejected).values()))
                .containsExactlyInAnyOrder(
                        "node (n10): needs 8 CPUs in one zone; zones have 6 and 6 free",
                        "no NUMA zone has enough free CPUs");
    }

    private PodFacts turnAway(String name, String shape) {
        PodFacts pod = TestPods.pending(name, shape);
        node.ledger.putPod(pod);
        waiting.add(pod, Map.of(node.name, (Fit.Waits) node.fit(shape)), node.ledger.version(), START);
        return pod;
    }
}
