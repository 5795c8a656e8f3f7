package io.numaresources.scheduling.scoring;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.pending;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nodes whose zones have 16 CPUs each. */
class LeastFragmentedTest {
    private static final String REPLICA = "ownerReferences: [{kind: ReplicaSet, uid: web}]";

    private final SchedulerCache cache = new SchedulerCache(TestPods.NAMESPACE);
    private final TestNode a = new TestNode(cache, "a", Machines.DEFAULT);
    private final TestNode b = new TestNode(cache, "b", Machines.DEFAULT);
    private final NodeEvaluator evaluator =
            new NodeEvaluator(cache, TestNode.settings(Strategy.LeastFragmented, false));

    @Test
    void aSmallPodFillsAHoleWhereMostAllocatedWouldBreakAZone() {
        a.run("fills-zone-0", "16");
        b.run("leaves-a-hole", "12");

        assertThat(choice(pending("p", "4"))).containsExactly("b");
        assertThat(new NodeEvaluator(cache, TestNode.settings(Strategy.MostAllocated, false))
                        .best(pending("p", "4"), List.of("a", "b"), START))
                .contains("a");
    }

    @Test
    void aWholeNodeIsKeptBeforeAnyLargePodHasCome() {
        b.run("fills-zone-0", "16");

        assertThat(choice(pending("p", "2"))).containsExactly("b");
        assertThat(choice(pending("p", "2 burstable"), true)).hasSize(2);
        assertThat(evaluator.best(pending("p", "2 burstable"), List.of("a", "b"), START))
                .contains("b");
    }

    @Test
    void theLastPlaceForAShapeThatTheClusterRunsIsKept() {
        a.run("on-a", "11");
        b.run("on-b", "9");
        assertThat(choice(pending("p", "2"))).containsExactly("a");

        IntStream.range(0, 20)
                .forEach(i -> cache.putPod(TestPods.pod("five-" + i, "5", "elsewhere", PodInfo.Stage.STARTED)));

        assertThat(choice(pending("p", "2"))).containsExactly("b");
    }

    @Test
    void replicasTakeASecondNodeAndThenPackAgain() {
        a.show(TestPods.withMetadata(REPLICA, a.run("web-0", "2")));
        PodInfo second = TestPods.withMetadata(REPLICA, pending("web-1", "2"));
        assertThat(choice(second)).containsExactly("b");
        assertThat(evaluator.candidates(second, List.of("a"), false, START)).containsExactly("a");

        cache.putPod(second);
        assertThat(cache.tryReserve(second, cache.snapshot("b"), START)).isPresent();
        a.run("other", "4");

        assertThat(choice(TestPods.withMetadata(REPLICA, pending("web-2", "2"))))
                .containsExactly("a");
    }

    @Test
    void eachProfileScoresByItsOwnStrategy() {
        a.run("resident", "4");
        var settings = new ExtenderSettings(
                "other",
                "lease",
                Strategy.LeastFragmented,
                Map.of(),
                List.of(new ExtenderSettings.Profile(PodShapes.SCHEDULER, Strategy.LeastAllocated, Map.of())),
                false,
                ExtenderSettings.Preemption.EXTENDER,
                false,
                false);

        assertThat(new NodeEvaluator(cache, settings).best(pending("p", "2"), List.of("a", "b"), START))
                .contains("b");
        assertThat(choice(pending("p", "2"))).containsExactly("a");
    }

    private List<String> choice(PodInfo pod) {
        return choice(pod, false);
    }

    private List<String> choice(PodInfo pod, boolean preferences) {
        return evaluator.candidates(pod, List.of("a", "b"), preferences, START);
    }
}
