package io.numaresources.serving;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeapKeeperTest {
    private final List<Long> collectedAt = new ArrayList<>();
    private long heap = 100;
    private long live = 100;
    private final HeapKeeper keeper = new HeapKeeper(() -> heap, () -> {
        collectedAt.add(heap);
        heap = live;
    });

    @Test
    void creepingGrowthIsCollectedOnceItAddsUp() {
        growTo(100, 105, 110, 115, 105, 120);

        assertThat(collectedAt).containsExactly(115L, 120L);
    }

    @Test
    void aHeapThatIsAllLiveIsNotCollectedAgainAndAgain() {
        live = 300;

        growTo(300, 300, 320);

        assertThat(collectedAt).containsExactly(300L);
    }

    private void growTo(long... sizes) {
        for (long size : sizes) {
            heap = size;
            keeper.look();
        }
    }
}
