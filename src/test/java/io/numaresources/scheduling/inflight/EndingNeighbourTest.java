package io.numaresources.scheduling.inflight;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.ChangedNodes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** More room can draw a pod's first container into a zone that is too small for the next. */
class EndingNeighbourTest {
    private static final String TIED = "2 init + 8";

    private final TestNode node = TestNode.of(Machines.DEFAULT);

    @Test
    void aPodWaitsWhileTheEndOfAYoungJobWouldGetItRejected() {
        node.run("service", "12");
        node.show(TestPods.with(PodInfo.Trait.RUNS_TO_COMPLETION, node.run("job", "4")));
        var evaluator = new NodeEvaluator(node.cache, TestNode.SETTINGS);

        assertThat(node.why(TIED)).contains("ended just as it arrives");
        assertThat(evaluator.candidates(TestPods.pending("p", TIED), List.of(node.name), false, START))
                .isEmpty();
        assertThat(node.fits("8")).isTrue();
        assertThat(node.fits("2 init + 4")).isTrue();

        ChangedNodes changes = node.cache.follow();
        changes.take();
        node.cache.expire(START.plus(ShortLivedPods.YOUTH));
        assertThat(changes.take()).containsExactly(node.name);
        assertThat(node.fits(TIED)).isTrue();
    }

    @Test
    void aJobThatStillRunsItsInitContainerMayEndToo() {
        node.run("service", "12");
        node.show(TestPods.at(
                PodInfo.Stage.ADMITTED,
                TestPods.with(PodInfo.Trait.RUNS_TO_COMPLETION, node.run("job", "4 init + 4"))));

        assertThat(node.why(TIED)).contains("ended just as it arrives");
    }

    @Test
    void aPodOfTooManyContainersToCheckWaitsOnlyUntilItsNeighboursAreGone() {
        String many = "1 init + ".repeat(126) + "1";
        List<PodInfo> leaving = IntStream.range(0, 6)
                .mapToObj(i -> node.show(TestPods.terminating(node.run("leaving-" + i, "2"))))
                .toList();
        assertThat(node.why(many)).contains("too many ways to check");

        leaving.forEach(node::delete);
        node.report();

        assertThat(node.fits(many)).isTrue();
    }
}
