package io.numaresources.placement;

import static io.numaresources.placement.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the cache promises to the threads that use it. */
class ClusterLedgerTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final ClusterLedger cache = node.ledger;

    @Test
    void aSnapshotKeepsItsVerdictsAndReservesNothingOnceItsNodeHasChanged() {
        node.run("first", "10");
        PodFacts pod = TestPods.pending("pod", "10");
        cache.putPod(pod);
        NodeSnapshot before = cache.snapshot(node.name);

        node.run("second", "10");

        assertThat(before.fitAfterEvicting(pod, Set.of(), START)).isInstanceOf(Fit.Fits.class);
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
        cache.putPod(TestPods.refused(TestPods.with(PodFacts.Trait.BOUND_BY_US, node.bind("ours", "2"))));

        for (int i = 0; i < 1_000; i++) {
            PodFacts other = TestPods.refused(TestPods.pod("other-" + i, "2", node.name, PodFacts.Stage.BOUND));
            cache.putPod(TestPods.since(START.plusMillis(i), other));
            cache.removePod(other.name());
        }

        assertThat(cache.refusals(node.name)).hasSize(Refusals.MOST_KEPT + 1);
        assertThat(node.why("2")).contains("default/ours");
    }
}
