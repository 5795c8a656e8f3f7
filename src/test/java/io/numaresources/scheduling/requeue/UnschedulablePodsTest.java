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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void freedRoomIsKeptFromALowerPriorityThatComesFirst(boolean alreadyRequeued) {
        PodInfo high = waitsForRoomThatAppears(10);
        List<PodInfo> requeued = alreadyRequeued ? waiting.sweep(START) : List.of();
        PodInfo low = TestPods.pending("low", "10");

        assertThat(waiting.keepRoomFrom(low, START)).isTrue();

        assertThat(fit(low))
                .isInstanceOfSatisfying(
                        FilterResult.Waits.class,
                        waits -> assertThat(waits.detail().get()).contains("reserved for", "high"));
        assertThat(fit(TestPods.pending("small", "2")))
                .as("a pod that fits beside it")
                .isInstanceOf(FilterResult.Fits.class);
        assertThat(fit(high)).isInstanceOf(FilterResult.Fits.class);
        assertThat(waiting.needsSweep()).isEqualTo(!alreadyRequeued);
        assertThat(Stream.concat(requeued.stream(), waiting.sweep(START).stream()))
                .containsExactly(high);
    }

    @Test
    void noRoomIsKeptFromAnEqualPriority() {
        waitsForRoomThatAppears(0);
        waiting.sweep(START);

        assertThat(waiting.keepRoomFrom(TestPods.pending("equal", "10"), START)).isFalse();
        assertThat(node.cache.holds().count()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keptRoomIsGivenUpIfItsPodIsTurnedAwayOrNeverComes(boolean comes) {
        PodInfo high = waitsForRoomThatAppears(10);
        PodInfo low = TestPods.pending("low", "10");
        assertThat(waiting.keepRoomFrom(low, START)).isTrue();

        if (comes) {
            waiting.add(
                    high,
                    Map.of("other", FilterResult.Waits.inFlight("busy")),
                    node.cache.notifier().version(),
                    START);
        } else {
            node.cache.expire(START.plus(RequeuedClaims.LIFETIME).plusSeconds(1));
        }

        assertThat(waiting.keepRoomFrom(low, START)).isFalse();
        assertThat(fit(low)).isInstanceOf(FilterResult.Fits.class);
    }

    private FilterResult fit(PodInfo pod) {
        return node.cache.snapshot(node.name).fit(pod, START);
    }

    private PodInfo waitsForRoomThatAppears(int priority) {
        PodInfo first = node.run("first", "10");
        node.run("second", "10");
        PodInfo pod = turnAway(TestPods.pending("high", "10").nominatedTo("", priority), "10");
        node.delete(first);
        node.report();
        return pod;
    }

    private PodInfo turnAway(String name, String shape) {
        return turnAway(TestPods.pending(name, shape), shape);
    }

    private PodInfo turnAway(PodInfo pod, String shape) {
        node.cache.putPod(pod);
        waiting.add(
                pod,
                Map.of(node.name, (FilterResult.Waits) node.fit(shape)),
                node.cache.notifier().version(),
                START);
        return pod;
    }
}
