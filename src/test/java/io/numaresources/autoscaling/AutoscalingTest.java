package io.numaresources.autoscaling;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.PlanningCluster;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.whatif.ClusterFacts;
import io.numaresources.whatif.NodeRules;
import io.numaresources.whatif.ScaleDownGuard;
import io.numaresources.whatif.Volumes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nodes with two zones of 16 CPUs. */
class AutoscalingTest {
    private static final Optional<Autoscaler> ON = Optional.of(Autoscaler.ClusterAutoscaler);

    private final PlanningCluster cluster = new PlanningCluster();
    private final Placeholders placeholders = new Placeholders("image");
    private final Map<PodName, Applicant> running = new HashMap<>();
    private Instant now = START;

    private void run(String node, String... shapes) {
        for (String shape : shapes) {
            String name = node + running.size();
            PodInfo pod = cluster.node(node).run(name, shape);
            running.put(
                    pod.name(),
                    Applicant.of(
                            new PodBuilder()
                                    .withNewMetadata()
                                    .endMetadata()
                                    .withSpec(PodShapes.spec(shape))
                                    .build(),
                            pod));
        }
    }

    private Placeholders.Plan plan(Applicant pod, Optional<Autoscaler> autoscaler, PodInfo... existing) {
        var _ = placeholders.plan(List.of(pod), List.of(), Optional.empty(), facts());
        now = now.plusSeconds(60);
        return placeholders.plan(List.of(pod), List.of(existing), autoscaler, facts());
    }

    private Applicant waiting(String shape) {
        return cluster.applicant(cluster.create("waiting-" + shape, shape, 0, _ -> {}));
    }

    private void join(String name) {
        NodeSummary old = TestNode.facts(name, "boot");
        cluster.cache.putNode(new NodeSummary(
                name,
                name,
                "boot",
                old.kubeletVersion(),
                old.labels(),
                List.of(),
                old.capacity(),
                old.allocatable(),
                old.kubeletPort(),
                now.plusSeconds(1)));
    }

    @Test
    void onlyAPodThatTotalsHideAndThatAnEmptyNodeTakesGetsAPlaceholder() {
        run("a", "10", "10");
        run("full", "16", "16");

        assertThat(plan(waiting("6"), ON).create()).as("it fits").isEmpty();
        assertThat(plan(waiting("14"), ON).create())
                .as("the autoscaler sees that itself")
                .isEmpty();
        assertThat(plan(waiting("2 memory=100Gi"), ON).create())
                .as("no zone is that large")
                .isEmpty();
        assertThat(AutoscalingCondition.of(Optional.empty(), plan(waiting("8"), Optional.empty()), 0, List.of())
                        .getReason())
                .isEqualTo("WouldHelp");

        Pod placeholder = plan(waiting("8"), ON).create().getFirst();
        assertThat(NodeMatching.requiredTerms(placeholder.getSpec()).getFirst().getMatchExpressions())
                .containsExactly(new NodeSelectorRequirement("kubernetes.io/hostname", "NotIn", List.of("a")));
        assertThat(TestNode.describe(cluster.evaluator.fit(PodInfo.of(placeholder), cluster.node("empty").name, START)))
                .contains("never runs");
    }

    @Test
    void aPlaceholderGoesAsANodeJoinsAndIsNotMadeAFourthTime() {
        run("a", "10", "10");
        Applicant pod = waiting("8");

        for (int round = 0; round < Placeholders.MOST_ROUNDS; round++) {
            PodInfo placeholder = PodInfo.of(plan(pod, ON).create().getFirst());
            assertThat(plan(pod, ON, placeholder))
                    .returns(List.of(), Placeholders.Plan::create)
                    .returns(List.of(), Placeholders.Plan::delete);

            join("new" + round);
            assertThat(plan(pod, ON, placeholder))
                    .returns(List.of(), Placeholders.Plan::create)
                    .returns(List.of(placeholder.name().name()), Placeholders.Plan::delete);

            run("new" + round, "10", "10");
            now = now.minusSeconds(30);
            join("new" + round);
        }

        assertThat(plan(pod, ON))
                .returns(List.of(), Placeholders.Plan::create)
                .returns(List.of(pod.pod().name()), Placeholders.Plan::givenUp);
    }

    @Test
    void twoNodesNeverCountOnTheSameRoom() {
        run("a", "8");
        run("b", "8");
        run("c", "16", "7");
        cluster.node("empty");

        assertThat(keep()).hasSize(2).doesNotContain("empty");
    }

    @Test
    void aNodeStaysIfItsPodFitsElsewhereOnlyByTotals() {
        run("a", "8");
        run("b", "10", "10");

        assertThat(keep()).containsExactly("a", "b");
    }

    private Set<String> keep() {
        return ScaleDownGuard.nodesToKeep(facts());
    }

    private ClusterFacts facts() {
        return new ClusterFacts(
                cluster.cache, cluster.index, running, new NodeRules(Set.of(), new Volumes()), TestNode.SETTINGS, now);
    }

    @Test
    void hopelessPodsCrowdOutNoOtherAndAClosedNodeIsExcludedToo() {
        run("a", "10", "10");
        cluster.cache.removePod(TestNode.exporter(cluster.node("closed").name).name());
        var pods = new ArrayList<Applicant>();
        IntStream.range(0, 150).forEach(i -> pods.add(waiting("2 memory=" + (100 + i) + "Gi")));
        pods.add(waiting("8"));

        Placeholders.Plan plan = null;
        for (int pass = 0; pass < 3; pass++) {
            now = now.plusSeconds(10);
            plan = placeholders.plan(pods, List.of(), ON, facts());
        }

        assertThat(plan.waiting()).containsExactly(pods.getLast().pod().name());
        assertThat(plan.excludedNodes()).containsExactlyInAnyOrder("a", "closed");
    }

    @Test
    void anothersAnnotationIsNeitherTakenOverNorRemoved() {
        NodeSummary node = TestNode.facts("a", "boot");
        NodeMarks theirs = NodeMarks.of(new ObjectMetaBuilder()
                .addToAnnotations("karpenter.sh/do-not-disrupt", "true")
                .build());

        assertThat(theirs.patch(node, Optional.of(Autoscaler.Karpenter), true, false))
                .isEmpty();
        assertThat(theirs.patch(node, Optional.empty(), false, false)).isEmpty();
        assertThat(theirs.patch(node, Optional.of(Autoscaler.Karpenter), false, true))
                .isEqualTo(Map.of("labels", Map.of("numaresources.io/node", "a")));
    }
}
