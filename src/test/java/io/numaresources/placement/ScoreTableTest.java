package io.numaresources.placement;

import static io.numaresources.placement.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.admission.Parcels;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScoreTableTest {
    @Test
    void aNewKindOfPodNeverInheritsTheScoreOfAForgottenOne() {
        TestNode node = TestNode.of(Machines.DEFAULT);
        var placer = new Placer(node.ledger, TestNode.SETTINGS);
        var random = new Random(1);

        for (int i = 0; i < 4 * ScoreTable.KINDS; i++) {
            int kind = random.nextInt(2 * ScoreTable.KINDS);
            PodFacts pod = TestPods.pending("p", (1 + kind % 20) + " memory=" + (1 + kind) + "Mi");

            assertThat(placer.scores(pod, List.of(node.name), START))
                    .containsExactly(placer.score(pod, new Parcels(pod.demand()), node.name, START));
        }
    }
}
