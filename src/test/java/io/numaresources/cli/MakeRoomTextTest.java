package io.numaresources.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.health.nodes.ModelNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A pod of 12 CPUs waits for a node whose zones of 14 and 16 CPUs hold pods of 6 and 10. */
class MakeRoomTextTest extends CommandLineTest {
    private static final String WIDE =
            "{kind: Pod, spec: {containers: [{name: main, resources: {limits: {cpu: 12, memory: 1Gi}}}]}}";

    private final ModelNode a = new ModelNode("a").run("six", "6").run("ten", "10");
    private final ModelNode b = new ModelNode("b").run("left", "8").run("right", "10");

    private String advice(ModelNode... nodes) throws IOException {
        return run("explain", "-f", file(WIDE), "--from", dump(nodes)).words();
    }

    private void giveTheSmallPodAController() {
        a.pods.getFirst().getMetadata().setOwnerReferences(List.of(ModelNode.REPLICA_SET));
    }

    @Test
    void aReplacementThatStaysOnTheNodeIsHeldBackUntilThePodIsBound() throws IOException {
        giveTheSmallPodAController();

        assertThat(advice(a))
                .containsSubsequence(
                        "1. Cordon a.",
                        "2. Delete default/six",
                        "scale its workload down",
                        "3. Uncordon a, and wait until your pod is bound.",
                        "4. Scale the workload of default/six up again",
                        "default/six a a, zone 1");
    }

    @Test
    void aPodWithNoControllerThatStaysOnTheNodeIsCreatedAgainLast() throws IOException {
        assertThat(advice(a))
                .containsSubsequence("2. Save the manifest of default/six", "3. Uncordon a", "4. Create default/six")
                .doesNotContain("workload");
    }

    @Test
    void aReplacementThatLeavesIsBoundBeforeTheNodeIsUncordoned() throws IOException {
        giveTheSmallPodAController();

        assertThat(advice(a, b))
                .containsSubsequence("2. Delete default/six", "its replacement is bound", "3. Uncordon a")
                .doesNotContain("workload");
    }
}
