package io.numaresources.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Verdict;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What the kubelet does not list follows from its history, which the exporter sees only in snapshots. */
class HistoryPropertiesTest {
    private static final int STEPS = 40;

    @Property(tries = 300, seed = "1")
    void noZoneIsBelievedToHaveMoreCpusFreeThanItHasHoweverEndsAndAdmissionsInterleave(
            @ForAll long seed, @ForAll Scope scope, @ForAll boolean withMetrics) {
        var random = new Random(seed);
        Alignment policy = List.of(
                        Alignment.SINGLE_NUMA_NODE, Alignment.RESTRICTED, Alignment.BEST_EFFORT, Alignment.NONE)
                .get(random.nextInt(4));
        var node = new HistoryNode(Machines.of(policy, scope, Map.of()), "v1.34.3");
        for (int step = 0; step < STEPS; step++) {
            String shape =
                    "%d init + ".formatted(1 + random.nextInt(5)).repeat(random.nextInt(3)) + (1 + random.nextInt(6));
            if (node.running.isEmpty() || random.nextInt(3) == 0) {
                node.create(shape);
            } else if (random.nextInt(4) == 0) {
                node.end(any(node, random));
            } else {
                node.createWhileEnding(shape, any(node, random), random.nextInt(100));
            }
            if (random.nextInt(4) > 0) {
                node.report(withMetrics);
                for (int zone = 0; zone < 2; zone++) {
                    long real = node.real.free("cpu", zone);
                    assertThat(node.believed().free("cpu", zone))
                            .as("step %d", step)
                            .isBetween(withMetrics ? real : 0, real);
                }
            }
        }
    }

    @Property(tries = 400, seed = "2")
    void aPodThatWeWouldBindIsAdmittedWhateverBecameOfTheMemoryGroups(@ForAll long seed, @ForAll Scope scope) {
        var random = new Random(seed);
        String version = List.of("v1.31.4", "v1.34.3", "v1.36.3").get(random.nextInt(3));
        var node =
                new HistoryNode(Machines.withGpusInOneZone(Alignment.BEST_EFFORT, scope, random.nextInt(2)), version);
        for (int step = 0; step < STEPS; step++) {
            String shape = container(random, "")
                    + (random.nextInt(4) == 0 ? " + " + container(random, random.nextBoolean() ? " init" : "") : "");
            if (node.wouldBind(shape)) {
                assertThat(node.outcomes(shape))
                        .as("step %d, %s", step, shape)
                        .hasOnlyElementsOfType(Verdict.Admitted.class);
            }
            node.create(shape);
            while (!node.running.isEmpty() && random.nextInt(5) < 2) {
                node.report(true);
                node.end(any(node, random));
            }
            node.report(true);
            if (random.nextInt(10) == 0) {
                node.restartExporter();
                node.report(true);
            }
        }
    }

    private static String container(Random random, String kind) {
        return (1 + random.nextInt(random.nextInt(6) == 0 ? 20 : 3)) + kind + " memory="
                + (1 + random.nextInt(random.nextBoolean() ? 80 : 20)) + "Gi"
                + (random.nextInt(3) == 0 ? " " + Machines.GPU + "=1" : "");
    }

    private static PodName any(HistoryNode node, Random random) {
        return List.copyOf(node.running.keySet()).get(random.nextInt(node.running.size()));
    }
}
