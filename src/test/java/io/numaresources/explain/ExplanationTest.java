package io.numaresources.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.TaintBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.scheduling.Machines;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private static ClusterSnapshot snapshot(List<? extends HasMetadata> objects) {
        var builder = new ClusterSnapshotBuilder();
        objects.forEach(builder::add);
        return builder.build(ModelNode.START);
    }

    private static Pod pending(String shape) {
        return ModelNode.pod("new", shape, null, "Pending");
    }

    private static NodeVerdict verdict(Pod pod, List<? extends HasMetadata> objects) {
        return Explanation.of("", pod, snapshot(objects)).nodes().getFirst();
    }

    private static String changes(NodeVerdict verdict) {
        return verdict.changes().stream()
                .map(change -> change.container() + " " + change.resource() + "=" + change.to())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "3, c0 cpu=4",
        "7, c0 cpu=6",
        "12, c0 cpu=6",
        "2 + 6, c1 cpu=4",
        "1 + 3, c0 cpu=2 c1 cpu=4",
        "2 memory=40Gi, c0 memory=31Gi",
        "2 memory=1.1Gi, c0 memory=1126Mi",
        "2 hugepages-2Mi=3Gi, c0 hugepages-2Mi=2Gi",
        "2 example.com/gpu=3, c0 example.com/gpu=2",
        "8 memory=40Gi example.com/gpu=1, c0 cpu=6 c0 memory=31Gi",
        "12500m burstable, c0 cpu=12",
        "2 + 2 + 2 + 2, ''"
    })
    void itProposesTheSmallestChangeOnZonesWithThreeFreeCoresEach(String shape, String expected) {
        NodeVerdict verdict = verdict(
                pending(shape),
                ModelNode.wholeCores("a").run("x", "8").run("y", "10").objects());

        assertThat(verdict.fits()).isFalse();
        assertThat(changes(verdict)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "8 memory=8Gi example.com/gpu=4, false, c0 cpu=17 c0 memory=33Gi",
        "8 memory=8Gi example.com/gpu=4, true, c0 cpu=18 c0 memory=33Gi",
        "8 memory=8Gi hugepages-2Mi=1Gi example.com/gpu=4, false, c0 cpu=17 c0 memory=33Gi",
        "2 memory=1Gi + 8 memory=8Gi example.com/gpu=4, true, c1 cpu=16 c1 memory=32Gi",
        "8 memory=8Gi example.com/gpu=5, false, c0 example.com/gpu=2"
    })
    void itRaisesSeveralRequestsRatherThanGiveUpDevices(String shape, boolean wholeCores, String expected) {
        KubeletPolicy policy = wholeCores
                ? ModelNode.policy(Alignment.RESTRICTED, KubeletPolicy.FULL_PCPUS_ONLY)
                : ModelNode.policy(Alignment.RESTRICTED);

        assertThat(changes(verdict(pending(shape), new ModelNode("a", policy).objects())))
                .isEqualTo(expected);
    }

    @Test
    void aChangeGivesAFractionalRequestInItsUnit() {
        NodeVerdict verdict = verdict(
                pending("2 memory=1.1Gi"),
                new ModelNode("a")
                        .run("x", "2 memory=31Gi")
                        .run("y", "2 memory=31Gi")
                        .objects());

        assertThat(verdict.changes()).containsExactly(new SmallestChange.Change("c0", "memory", "1.1Gi", "1Gi"));
    }

    @Test
    void aFitNamesTheZoneAndWarnsOfARestart() {
        NodeVerdict verdict = verdict(
                pending("4"), ModelNode.wholeCores("a").run("large", "14").objects());

        assertThat(verdict.message()).isEqualTo("in zone 1, on CPUs 8-9,24-25");
        assertThat(verdict.warnings()).singleElement().asString().contains("kubelet restart");
    }

    @Test
    void itFollowsTheSchedulersRestartSafety() {
        List<HasMetadata> objects = ModelNode.wholeCores("a").run("large", "14").objects();
        objects.add(
                YAML.unmarshal("metadata: {name: s}\nspec: {restartSafety: Require}", NUMAResourcesScheduler.class));

        NodeVerdict verdict = verdict(pending("4"), objects);

        assertThat(verdict.reason()).isEqualTo("RestartRisk");
        assertThat(changes(verdict)).isEqualTo("c0 cpu=2");
    }

    @Test
    void aClosedNodeGivesItsFixAndComesAfterTheOthers() {
        var closed = new ModelNode("a");
        closed.exporter.getStatus().setConditions(List.of());
        var objects = Stream.of(closed, new ModelNode("b").run("x", "14").run("y", "14"), new ModelNode("c"))
                .flatMap(node -> node.objects().stream())
                .toList();

        List<NodeVerdict> verdicts =
                Explanation.of("", pending("4"), snapshot(objects)).nodes();

        assertThat(verdicts).extracting(NodeVerdict::node).containsExactly("c", "b", "a");
        assertThat(verdicts.getLast().fix()).contains("spec.nodeName=a");
    }

    @Test
    void anExportersProblemGivesItsFixOnce() {
        var node = new ModelNode("a");
        node.problems.add(new ExporterProblem(ExporterProblem.Kind.KubeletUnreachable, "it is silent; start it"));

        assertThat(verdict(pending("4"), node.objects()))
                .returns("it is silent", NodeVerdict::message)
                .returns("start it", NodeVerdict::fix);
    }

    @Test
    void aNodeInNoGroupGivesItsFix() {
        List<HasMetadata> objects = new ModelNode("a").objects();
        objects.add(new ModelNode("outside").node);

        NodeVerdict verdict =
                Explanation.of("", pending("4"), snapshot(objects)).nodes().getLast();

        assertThat(verdict.message()).contains("no node group");
        assertThat(verdict.fix()).contains("node group");
    }

    @Test
    void selectorsTaintsAndAffinityRuleNodesOut() {
        var node = new ModelNode("a");
        node.node.getMetadata().setLabels(Map.of("rack", "7"));
        node.node
                .getSpec()
                .setTaints(List.of(new TaintBuilder()
                        .withKey("gpu")
                        .withEffect("NoSchedule")
                        .build()));
        Pod pod = pending("2");
        assertThat(verdict(pod, node.objects()).message()).isEqualTo("its taint gpu:NoSchedule is not tolerated");

        pod.getSpec()
                .setTolerations(List.of(new TolerationBuilder()
                        .withKey("gpu")
                        .withOperator("Exists")
                        .build()));
        pod.getSpec().setAffinity(rackAbove(6));
        assertThat(verdict(pod, node.objects()).fits()).isTrue();

        pod.getSpec().setAffinity(rackAbove(7));
        assertThat(verdict(pod, node.objects()).message()).contains("node affinity");

        pod.getSpec().setNodeSelector(Map.of("rack", "8"));
        assertThat(verdict(pod, node.objects()).message()).contains("rack=8");
        assertThat(verdict(pending("2 example.com/fpga=1"), new ModelNode("a").objects())
                        .message())
                .isEqualTo("it has no example.com/fpga");
    }

    @Test
    void itSaysWhyAPodWillNotBeAligned() {
        ClusterSnapshot cluster = snapshot(new ModelNode("a").objects());

        assertThat(Explanation.of("", pending("2 burstable"), cluster).notes())
                .singleElement()
                .asString()
                .contains("not Guaranteed");
        assertThat(Explanation.of("", pending("1500m"), cluster).notes())
                .singleElement()
                .asString()
                .contains("whole CPUs");
    }

    @Test
    void aDumpWithoutExporterPodsTrustsItsReportsAndSaysSo() {
        var node = new ModelNode("a").run("db", "4");
        List<HasMetadata> objects = node.objects();
        objects.remove(node.exporter);

        assertThat(snapshot(objects).assumptions()).singleElement().asString().contains("No exporter pod");
        assertThat(verdict(pending("16"), objects).fits()).isTrue();
        assertThat(snapshot(node.objects()).assumptions()).isEmpty();
    }

    @Test
    void theLargestPodFitsAndALargerOneDoesNot() {
        var node = new ModelNode("a").run("x", "8 memory=2Gi").run("y", "11 memory=1Gi");
        assertThat(largest(node))
                .isEqualTo(new LargestPod(6, 30L << 30, Map.of("hugepages-2Mi", 2L << 30, Machines.GPU, 2L)));
        assertThat(verdict(pending("7"), node.objects()).fits()).isFalse();

        assertThat(largest(new ModelNode("a", ModelNode.policy(Alignment.RESTRICTED))))
                .isEqualTo(new LargestPod(30, 64L << 30, Map.of("hugepages-2Mi", 4L << 30, Machines.GPU, 4L)));
        assertThat(largest(new ModelNode("a").run("x", "14").run("y", "16"))).isNull();
    }

    private static LargestPod largest(ModelNode node) {
        ClusterSnapshot cluster = snapshot(node.objects());
        return NodeView.of(cluster.health().nodes().getFirst(), cluster, false).largestPod();
    }

    private static Affinity rackAbove(int number) {
        return YAML.unmarshal("""
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: Gt, values: ["%d"]}]}]
                """.formatted(number), Affinity.class);
    }
}
