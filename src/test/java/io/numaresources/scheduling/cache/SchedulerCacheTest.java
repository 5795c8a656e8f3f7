package io.numaresources.scheduling.cache;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import org.junit.jupiter.api.Test;

/** What the cache promises to the threads that use it. */
class SchedulerCacheTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final SchedulerCache cache = node.cache;

    @Test
    void aSnapshotKeepsItsVerdictsAndReservesNothingOnceItsNodeHasChanged() {
        node.run("first", "10");
        PodInfo pod = TestPods.pending("pod", "10");
        cache.putPod(pod);
        NodeSnapshot before = cache.snapshot(node.name);

        node.run("second", "10");

        assertThat(before.fit(pod, START)).isInstanceOf(FilterResult.Fits.class);
        assertThat(cache.tryReserve(pod, before, START)).isEmpty();
        assertThat(node.fits("10")).isFalse();
    }

    @Test
    void aPodThatIsGoneReservesNothing() {
        assertThat(cache.tryReserve(TestPods.pending("gone", "10"), cache.snapshot(node.name), START))
                .isEmpty();
    }

    @Test
    void aFloodOfOtherRejectionsIsBoundedAndDisplacesNoneOfOurs() {
        cache.putPod(TestPods.rejected(TestPods.with(PodInfo.Trait.BOUND_BY_US, node.bind("ours", "2"))));

        for (int i = 0; i < 1_000; i++) {
            PodInfo other = TestPods.rejected(TestPods.pod("other-" + i, "2", node.name, PodInfo.Stage.BOUND));
            cache.putPod(TestPods.since(START.plusMillis(i), other));
            cache.removePod(other.name());
        }

        assertThat(cache.rejections(node.name)).hasSize(RejectionBackoff.MOST_KEPT + 1);
        assertThat(node.why("2")).contains("default/ours");
    }
}
