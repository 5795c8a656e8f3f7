package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.placement.TestNode;
import io.numaresources.serving.LeanJson;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void everyPodOfEveryBurstGoesAllTheWayToItsBind() throws IOException {
        try (var rehearsal = new Rehearsal(LeanJson.forPlacement(), TestNode.SETTINGS)) {
            assertThat(rehearsal.burst()).isEqualTo(Rehearsal.PODS_IN_A_BURST);
            assertThat(rehearsal.burst()).isEqualTo(Rehearsal.PODS_IN_A_BURST);
        }
    }
}
