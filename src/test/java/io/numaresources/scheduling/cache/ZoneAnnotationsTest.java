package io.numaresources.scheduling.cache;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.pending;
import static io.numaresources.scheduling.TestPods.withMetadata;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.PlanningCluster;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZoneAnnotationsTest {
    private static final String STRICT = "annotations: {'@topology-policy': single-numa-node}";
    private static final String NOISY = "{labels: {app: noisy}, annotations: {'@zone-anti-affinity': app=noisy}}";
    private static final String SHY = "annotations: {'@zone-anti-affinity': 'app in (loud, noisy)'}";
    private static final String LOUD = "labels: {app: loud}";

    private final PlanningCluster cluster = new PlanningCluster();
    private final TestNode node = cluster.node("n");

    @Test
    void aStrictPodWaitsWhereARelaxedOneWouldSpanZones() {
        TestNode relaxed = TestNode.of(Machines.of(Alignment.BEST_EFFORT, Scope.POD, Map.of()));
        String restricted = STRICT.replace("single-numa-node", "restricted");

        assertThat(why(relaxed, STRICT, "20"))
                .isEqualTo("its topology-policy is single-numa-node, and it would span zones 0,1");
        assertThat(why(relaxed, restricted, "20 memory=70Gi")).isEqualTo("fits");
        assertThat(why(relaxed, STRICT, "16")).isEqualTo("fits");
        assertThat(why(relaxed, STRICT, "2 burstable")).endsWith("it would hold nothing exclusively");
        assertThat(why(TestNode.of(Machines.of(Alignment.NONE, Scope.POD, Map.of())), STRICT, "2"))
                .endsWith("the kubelet's policy is none");
    }

    @Test
    void antiAffinityHoldsInBothDirectionsAndOnlyInTheZoneThatTheKubeletPicks() {
        node.show(withMetadata(SHY, node.run("shy", "8")));

        assertThat(why(node, LOUD, "4"))
                .startsWith("the kubelet would put it in zone 0 with default/shy, which zone-anti-affinity forbids");
        assertThat(why(node, LOUD, "10")).isEqualTo("fits");
        assertThat(why(node, "labels: {app: quiet}", "4")).isEqualTo("fits");

        node.show(withMetadata(LOUD, node.run("loud", "10")));
        assertThat(why(node, SHY, "2")).isEqualTo("fits");
        node.run("filler", "8");
        assertThat(why(node, SHY, "2")).contains("zone 1 with default/loud");
    }

    @Test
    void aPreemptorEvictsThePodThatItRepelsThoughThereIsRoom() {
        node.show(withMetadata(LOUD, node.run("loud", "2")));
        node.run("bystander", "2");
        Applicant plain = cluster.applicant(cluster.create("p", "4", 10, _ -> {}));

        Optional<Placement> plan = new Planner(cluster.cache, cluster.evaluator, cluster.index, true, START)
                .preempt(plain.as(withMetadata(SHY, plain.pod())), new Offer(Set.of("n"), Map.of()));

        assertThat(plan.orElseThrow().victimUids()).containsExactly("loud");
    }

    @Test
    void podsThatAreBoundTogetherKeepApart() {
        Function<String, FilterResult> pair = shape -> cluster.evaluator.fitTogether(
                List.of(withMetadata(NOISY, pending("x", shape)), withMetadata(NOISY, pending("y", shape))),
                cluster.cache.snapshot("n"),
                _ -> false,
                false,
                START);

        assertThat(pair.apply("4")).isInstanceOf(FilterResult.Waits.class);
        assertThat(pair.apply("10")).isInstanceOf(FilterResult.Fits.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topology-policy    | best-effort | is "best-effort"; use single-numa-node or restricted
            zone-anti-affinity | app in db   | "app in db" is not a rule such as app=db
            zone-anti-affinity | a=b,        | "" is not a rule
            zone-anti-affinity | !a=b        | "!a=b" is not a rule
            zone-anti-affinity | app: db     | is not a label selector
            zone-anti-affinity | a!=b, !c, example.com/d, e notin (f,g) | fits
            """)
    void aBadValueIsNamed(String annotation, String value, String message) {
        assertThat(why(node, "annotations: {'@%s': '%s'}".formatted(annotation, value), "2"))
                .contains(message);
    }

    /** The judge is the model kubelet, which takes the pods that were bound in a random order, with a neighbour ending among them. */
    @Test
    void bothHoldInEveryOrderOfABurst() {
        int withCompany = 0;
        for (int seed = 0; seed < 400; seed++) {
            var random = new Random(seed);
            TestNode busy = TestNode.of(
                    Machines.of(Alignment.BEST_EFFORT, random.nextBoolean() ? Scope.POD : Scope.CONTAINER, Map.of()));
            var evaluator = new NodeEvaluator(busy.cache, TestNode.SETTINGS);
            var events = new ArrayList<>(List.of(busy.show(busy.run("leaving", Integer.toString(1 + random.nextInt(12)))
                    .asTerminating())));
            for (int i = 0; i < 8; i++) {
                String shape = (1 + random.nextInt(11)) + (random.nextInt(4) == 0 ? " + 2" : "");
                PodInfo pod = withMetadata(
                        List.of(STRICT, NOISY, SHY, LOUD, "{}").get(random.nextInt(5)), pending("p" + i, shape));
                if (evaluator.scores(pod, List.of("n"), START)[0] != NodeEvaluator.WAITS) {
                    events.add(busy.show(TestPods.as(PodInfo.Role.WORKLOAD, pod.boundTo("n", START))));
                }
            }
            Collections.shuffle(events, random);
            for (PodInfo pod : events) {
                if (pod.terminating()) {
                    busy.kubelet.release(pod.name());
                } else {
                    assertThat(busy.kubelet.admit(pod)).isTrue();
                }
            }
            events.removeIf(PodInfo::terminating);
            Function<PodInfo, ZoneSet> zones =
                    pod -> busy.kubelet.machine().zonesOf(busy.kubelet.list().get(pod.name()));
            for (PodInfo pod : events) {
                boolean strict = pod.metadata().policy().topology() == Alignment.SINGLE_NUMA_NODE;
                assertThat(strict && zones.apply(pod).size() > 1)
                        .as("seed %d: %s spans zones", seed, pod.name())
                        .isFalse();
                assertThat(events)
                        .as("seed %d", seed)
                        .noneMatch(
                                other -> pod.repels(other) && zones.apply(pod).intersects(zones.apply(other)));
                withCompany += strict && events.size() > 2 ? 1 : 0;
            }
        }
        assertThat(withCompany).isGreaterThan(100);
    }

    private static String why(TestNode node, String metadata, String shape) {
        return TestNode.describe(new NodeEvaluator(node.cache, TestNode.SETTINGS)
                .fit(withMetadata(metadata, pending("p", shape)), node.name, START));
    }
}
