package io.numaresources.render.exporter;

import static io.numaresources.render.exporter.Fixtures.OPENSHIFT;
import static io.numaresources.render.exporter.Fixtures.daemonSets;
import static io.numaresources.render.exporter.Fixtures.node;
import static io.numaresources.render.exporter.Fixtures.pool;
import static io.numaresources.render.exporter.Fixtures.renderContext;
import static io.numaresources.render.exporter.Fixtures.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetStatusBuilder;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.exporters.DegradedCause.Reason;
import io.numaresources.k8s.NodeSummary;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupPlanTest {
    private static final MachineConfigPool WORKER = pool("""
            metadata: {name: worker, labels: {tier: compute}}
            spec: {nodeSelector: {matchLabels: {role: worker}}}
            """);
    private static final MachineConfigPool CNF = pool("""
            metadata: {name: cnf, labels: {tier: compute}}
            spec: {paused: true, nodeSelector: {matchExpressions: [{key: role, operator: In, values: [cnf]}]}}
            """);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                   | chooses no nodes
            {poolName: a, nodeSelector: {b: c}}                  | more than one
            {poolName: ""}                                       | has the name ""
            {poolName: "Worker_1"}                               | has the name "Worker_1"
            {poolName: good}                                     | as an earlier group does
            {poolName: a, config: {infoRefreshPeriod: soon}}     | config.infoRefreshPeriod "soon"
            {poolName: a, config: {infoRefreshPeriod: -1s}}      | config.infoRefreshPeriod "-1s"
            {poolName: a, config: {podsFingerprinting: Maybe}}   | config.podsFingerprinting "Maybe"
            {poolName: a, kubeletRootDir: var/lib}               | kubeletRootDir "var/lib"
            {poolName: a, kubeletConfigFile: /a/../etc/shadow}   | kubeletConfigFile "/a/../etc/shadow"
            {machineConfigPoolSelector: {matchLabels: {a: b}}}   | {a=b}, but this cluster has no MachineConfigPools
            {machineConfigPoolSelector: {matchExpressions: [{key: a, operator: Near}]}} | the expression "a Near"
            {machineConfigPoolSelector: {matchExpressions: [{key: a, operator: In}]}}   | the expression "a In"
            """)
    void aBadGroupIsNamedWithItsCauseAndStopsNoOther(String group, String cause) {
        GroupPlan plan = GroupPlan.of(
                spec("nodeGroups: [{poolName: good}, " + group + "]"),
                renderContext(node("n", "node-role.kubernetes.io/good=")));

        assertThat(plan.groups()).extracting(ResolvedNodeGroup::name).containsExactly("good");
        assertThat(plan.problems()).singleElement().satisfies(problem -> {
            assertThat(problem.reason()).isEqualTo(Reason.ValidationErrorUnderNodeGroups);
            assertThat(problem.message()).startsWith("spec.nodeGroups[1] ").contains(cause);
        });
    }

    @Test
    void aPoolNameMeansAMachineConfigPoolElseAHostedPoolElseARole() {
        Node inPool = node("in-pool", "role=worker");
        Node hosted = node("hosted", "hypershift.openshift.io/nodePool=worker");
        Node byRole = node("by-role", "node-role.kubernetes.io/worker=true");

        assertThat(nodesOf(renderContext(OPENSHIFT, List.of(WORKER), inPool, hosted, byRole)))
                .containsExactly(NodeSummary.of(inPool));
        assertThat(nodesOf(renderContext(inPool, hosted, byRole))).containsExactly(NodeSummary.of(hosted));
        assertThat(nodesOf(renderContext(inPool, byRole))).containsExactly(NodeSummary.of(byRole));
    }

    @Test
    void aSelectorOfSeveralPoolsGivesADaemonSetForEach() {
        ExporterRenderContext renderContext =
                renderContext(OPENSHIFT, List.of(WORKER, CNF), node("a", "role=worker"), node("b", "role=cnf"));

        GroupPlan plan = GroupPlan.of(
                spec("nodeGroups: [{machineConfigPoolSelector: {matchLabels: {tier: compute}}}]"), renderContext);

        assertThat(plan.problems()).isEmpty();
        assertThat(plan.groups())
                .extracting(ResolvedNodeGroup::daemonSetName)
                .containsExactly("numaresourcesoperator-cnf", "numaresourcesoperator-worker");
        assertThat(ExporterStatus.pausedPools(plan)).containsExactly("cnf");
    }

    @Test
    void anEmptyGroupIsNamedAndStillRenderedForNodesToCome() {
        GroupPlan plan = GroupPlan.of(
                spec("nodeGroups: [{name: gpu, nodeSelector: {a: b}}]"),
                renderContext(node("windows", "a=b", "kubernetes.io/os=windows")));

        assertThat(plan.groups()).hasSize(1);
        assertThat(plan.problems()).isEmpty();
        assertThat(plan.awaitsNodes()).isTrue();
        assertThat(plan.notes()).singleElement().asString().contains("\"gpu\" has no nodes yet", "{a=b}");
    }

    @Test
    void aGroupWhoseNodesAreAllTaintedNamesTheTaint() {
        Node tainted = node("n");
        tainted.getSpec().setTaints(List.of(new Taint("NoSchedule", "dedicated", null, "ran")));
        DaemonSet idle = daemonSets("{}", renderContext(tainted)).getFirst();
        idle.getMetadata().setGeneration(1L);
        idle.setStatus(new DaemonSetStatusBuilder()
                .withObservedGeneration(1L)
                .withDesiredNumberScheduled(0)
                .build());

        assertThat(GroupPlan.of(spec("{}"), renderContext(tainted)).keptOffTheirNodes(List.of(idle)))
                .as("by default")
                .isEmpty();
        String intolerant = "nodeGroups: [{name: all, nodeSelector: {}, config: {tolerations: []}}]";
        assertThat(GroupPlan.of(spec(intolerant), renderContext(tainted)).keptOffTheirNodes(List.of(idle)))
                .singleElement()
                .extracting(DegradedCause::message)
                .asString()
                .contains("(dedicated=ran:NoSchedule)", "config.tolerations");
    }

    @Test
    void overlappingGroupsAreNamedWithTheNodesTheyShare() {
        GroupPlan plan = GroupPlan.of(
                spec("nodeGroups: [{name: gpu, nodeSelector: {gpu: a}}, {name: ran, nodeSelector: {ran: a}}]"),
                renderContext(node("both", "gpu=a", "ran=a"), node("one", "ran=a")));

        assertThat(plan.problems())
                .singleElement()
                .extracting(DegradedCause::message)
                .asString()
                .contains("\"gpu\" and \"ran\" both choose both.");
    }

    @Test
    void aMistakeInTheSpecRemovesOnlyExportersThatWouldBeDoubled() {
        ExporterRenderContext renderContext = renderContext(node("a", "pool=a"), node("b", "pool=b"));
        List<DaemonSet> old = daemonSets(
                "nodeGroups: [{name: a, nodeSelector: {pool: a}}, {name: b, nodeSelector: {pool: b}}]", renderContext);
        String renamed = "{name: new, nodeSelector: {pool: a}}";

        assertThat(old)
                .filteredOn(GroupPlan.of(spec("nodeGroups: [" + renamed + ", {}]"), renderContext)::supersedes)
                .containsExactly(old.getFirst());
        assertThat(old).allMatch(GroupPlan.of(spec("nodeGroups: [" + renamed + "]"), renderContext)::supersedes);
    }

    @Test
    void anotherImageIsUsedOnlyWhereTheAdministratorAllowsIt() {
        ExporterRenderContext strict = renderContext(node("n"));
        ExporterRenderContext lax = new ExporterRenderContext(
                strict.namespace(), strict.image(), true, strict.platform(), strict.nodes(), strict.pools());

        GroupPlan rejected = GroupPlan.of(spec("imageSpec: example.com/other:1"), strict);
        GroupPlan allowed = GroupPlan.of(spec("imageSpec: example.com/other:1"), lax);

        assertThat(rejected.image()).isEqualTo(strict.image());
        assertThat(rejected.problems()).extracting(DegradedCause::reason).containsExactly(Reason.CustomUserImage);
        assertThat(allowed.image()).isEqualTo("example.com/other:1");
        assertThat(allowed.problems()).isEmpty();
    }

    @Test
    void tooManyGroupsAreRejectedWithTheLimit() {
        String groups = IntStream.rangeClosed(0, GroupPlan.MAX_GROUPS)
                .mapToObj(i -> "{poolName: p" + i + "}")
                .collect(Collectors.joining(", "));

        GroupPlan plan = GroupPlan.of(spec("nodeGroups: [" + groups + "]"), renderContext(node("n")));

        assertThat(plan.groups()).isEmpty();
        assertThat(plan.problems())
                .singleElement()
                .extracting(DegradedCause::message)
                .asString()
                .contains("the limit is 256");
    }

    private static List<NodeSummary> nodesOf(ExporterRenderContext renderContext) {
        return GroupPlan.of(spec("nodeGroups: [{poolName: worker}]"), renderContext)
                .groups()
                .getFirst()
                .nodes();
    }
}
