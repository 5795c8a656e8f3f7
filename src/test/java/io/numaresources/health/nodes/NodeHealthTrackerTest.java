package io.numaresources.health.nodes;

import static io.numaresources.health.nodes.ModelNode.policy;
import static io.numaresources.health.nodes.TopologyConditions.TOPOLOGY_READY;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TaintBuilder;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.ParsedTopology;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeHealthTrackerTest {
    private final TrackedCluster cluster = new TrackedCluster();
    private final ModelNode a = new ModelNode("a");

    @Test
    void anIdleNodeStaysReadyHoweverOldItsReport() {
        cluster.put(a.run("db", "4"));

        assertThat(cluster.after(86_400)).isEmpty();
        assertThat(cluster.verdict("a")).isEqualTo("Ready");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("True TopologyReady");
        assertThat(cluster.health().reportLag(cluster.now)).isZero();
    }

    @Test
    void aNodeThatCannotBeJudgedSaysSoAndHoldsUpNoOther() {
        // No API server would store a taint without a key.
        a.node.getSpec()
                .setTaints(List.of(
                        new TaintBuilder().withEffect("PreferNoSchedule").build()));
        cluster.put(a.node).put(new ModelNode("b"), new ModelNode("A"));

        assertThat(cluster.verdict("a")).isEqualTo("Closed InternalError");
        assertThat(cluster.health().count(NodeHealth.State.Ready)).isEqualTo(2);

        assertThat(cluster.put(new ModelNode("a")).verdict("a")).isEqualTo("Ready");
    }

    @Test
    void aNewNodeIsPendingThenClosedUntilItReports() {
        cluster.put(a.node).after(29);
        assertThat(cluster.verdict("a")).isEqualTo("Pending ReportMissing");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("False WaitingForReports");
        assertThat(TopologyConditions.deservesWarning(cluster.condition(TOPOLOGY_READY)))
                .isFalse();

        assertThat(cluster.after(1)).containsExactly("a");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("False ReportMissing");
        assertThat(TopologyConditions.deservesWarning(cluster.condition(TOPOLOGY_READY)))
                .isTrue();
        assertThat(cluster.condition(TOPOLOGY_READY).getMessage()).contains("0 of 1 nodes", "spec.nodeName=a");

        assertThat(cluster.put(a).verdict("a")).isEqualTo("Ready");
    }

    @Test
    void aNodeThatIsDownIsNotBlamedOnItsExporterAndStaysClosed() {
        a.exporter.getStatus().setConditions(List.of());
        cluster.put(a).after(30);
        a.node.getSpec()
                .setTaints(List.of(new TaintBuilder()
                        .withKey("node.kubernetes.io/unreachable")
                        .withEffect("NoExecute")
                        .build()));

        assertThat(cluster.put(a).verdict("a")).isEqualTo("Closed ExporterNotReady");
        assertThat(cluster.node("a").findings().getFirst().fix()).startsWith("the node is not Ready");
    }

    @Test
    void aTaintThatTheExporterDoesNotTolerateWarnsWhileItRunsAndClosesOnceItIsGone() {
        a.node.getSpec().setTaints(List.of(new Taint("NoSchedule", "dedicated", null, "ran")));
        cluster.put(a).after(10);
        assertThat(cluster.verdict("a")).isEqualTo("Warning TaintNotTolerated");

        cluster.cache.removePod(cluster.cache.facts(a.exporter).name());
        cluster.after(30);

        assertThat(cluster.verdict("a")).isEqualTo("Closed ExporterKeptOff");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("False ExporterKeptOff");
        assertThat(cluster.condition(TOPOLOGY_READY).getMessage())
                .contains("dedicated=ran:NoSchedule", "config.tolerations");
    }

    @Test
    void aReportIsStaleOnceItHasFailedToCoverAPodForTenSeconds() {
        cluster.put(a).put(ModelNode.pod("db", "4", "a", "Pending")).after(10);
        assertThat(cluster.verdict("a")).isEqualTo("Ready");
        assertThat(cluster.health().reportLag(cluster.now)).isEqualTo(Duration.ofSeconds(10));

        assertThat(cluster.after(1)).containsExactly("a");
        assertThat(cluster.verdict("a")).isEqualTo("Pending ReportStale");
        cluster.after(5);
        assertThat(cluster.verdict("a")).isEqualTo("Closed ReportStale");
        assertThat(cluster.put(a.run("db", "4")).verdict("a")).isEqualTo("Ready");
    }

    @Test
    void aDeletedPodThatLeavesTheReportFirstRaisesNoAlarm() {
        cluster.put(a.run("db", "4")).after(60);

        a.listed.clear();
        cluster.put(a.report()).after(2);

        assertThat(TopologyConditions.deservesWarning(cluster.condition(TOPOLOGY_READY)))
                .isFalse();
        assertThat(cluster.node("a").state()).isEqualTo(NodeHealth.State.Pending);
    }

    @Test
    void aRebootClosesTheNodeUntilItReportsAgain() {
        a.node.getStatus().getNodeInfo().setBootID("second");

        assertThat(cluster.put(a).verdict("a")).isEqualTo("Pending NoReportSinceBoot");
    }

    @Test
    void aMalformedReportClosesItsNodeAloneAndItsTextIsCutShort() {
        cluster.put(a, new ModelNode("b")).cache.putTopology("a", new ParsedTopology.Malformed("x".repeat(100_000)));

        assertThat(cluster.verdict("a")).isEqualTo("Closed ReportMalformed");
        assertThat(cluster.node("a").findings().getFirst().cause()).hasSize(Finding.MAX_TEXT_LENGTH);
        assertThat(cluster.verdict("b")).isEqualTo("Ready");
    }

    @ParameterizedTest
    @CsvSource({
        "SocketForbidden, Closed SocketForbidden",
        "KubeletUnreachable, Closed KubeletUnreachable",
        "HardwareUnreadable, Closed HardwareUnreadable",
        "Other, Closed ExporterFailing",
        "ConfigurationUnreadable, Warning ConfigurationUnreadable"
    })
    void theExportersOwnTroubleComesWithItsOwnFix(ExporterProblem.Kind kind, String verdict) {
        var node = new ModelNode("a", policy(Alignment.UNKNOWN));
        node.problems.add(new ExporterProblem(kind, "it hurts; stop that"));
        cluster.put(node).after(10);

        assertThat(cluster.verdict("a")).isEqualTo(verdict);
        assertThat(cluster.node("a").findings().getFirst().sentences()).isEqualTo("it hurts. Fix: stop that.");
    }

    @Test
    void aStaticPodWithoutAMirrorIsNamed() {
        a.listed.add(new ListedPod(new PodName("nowhere", "agent-a"), null, false, Allocation.NOTHING, null));
        cluster.put(a).after(10);

        assertThat(cluster.verdict("a")).isEqualTo("Closed StaticPodUnaccounted");
        assertThat(cluster.condition(TOPOLOGY_READY).getMessage()).contains("nowhere/agent");
    }

    @Test
    void aPodThatTheApiServerHasLostIsNotCalledStatic() {
        a.listed.add(new ListedPod(new PodName("shop", "db-0"), null, false, Allocation.NOTHING, null));
        cluster.put(a).after(10);

        assertThat(cluster.verdict("a")).isEqualTo("Closed PodMissingFromApi");
        assertThat(cluster.condition(TOPOLOGY_READY).getMessage())
                .contains("shop/db-0")
                .doesNotContain("static");
    }

    @Test
    void aKubeletNewerThanTheTableIsNamedAndItsNodeStaysOpen() {
        a.node.getStatus().getNodeInfo().setKubeletVersion("v1.99.0");
        cluster.put(a);

        assertThat(cluster.verdict("a")).isEqualTo("Warning KubeletUnverified");
        assertThat(cluster.condition(TOPOLOGY_READY).getMessage()).contains("v1.99.0", "upgrade the operator");
    }

    @Test
    void aReportThatIsBehindForAMomentIsNoFault() {
        cluster.put(a.run("gone", "2"), new ModelNode("b")).cache.removePod(new PodName("default", "gone"));
        var b = new ModelNode("b");
        b.pods.add(ModelNode.pod("new", "1 burstable", "b", "Pending"));
        b.listed.add(new ListedPod(new PodName("default", "new"), null, false, Allocation.NOTHING, null));
        cluster.put(b).after(9);
        assertThat(List.of(cluster.verdict("a"), cluster.verdict("b"))).containsOnly("Ready");

        cluster.after(1);
        assertThat(cluster.verdict("a")).isEqualTo("Warning ReportOutdated");
        assertThat(cluster.verdict("b")).isEqualTo("Closed ReportIncomplete");
    }

    @Test
    void aReportIsOrphanedWithoutItsNodeOrItsGroup() {
        cluster.cache.putGroup("all", Optional.empty());
        cluster.put(a.node)
                .put(a.report())
                .put(new ModelNode("gone").report())
                .put(new ModelNode("plain").node)
                .after(10);

        assertThat(cluster.verdict("a")).isEqualTo("Orphaned ReportOrphaned");
        assertThat(cluster.verdict("gone")).isEqualTo("Orphaned ReportOrphaned");
        assertThat(cluster.verdict("plain")).isEqualTo("Unmanaged");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("False NoReports");

        cluster.cache.putTopology("gone", ParsedTopology.MISSING);
        assertThat(cluster.health().nodes()).extracting(NodeHealth::name).containsExactly("a", "plain");
    }

    @Test
    void aPausedGroupIsAWarningWithAReportAndClosedWithout() {
        cluster.group(true);
        cluster.put(a)
                .put(ModelNode.pod("later", "2", "a", "Running"))
                .put(new ModelNode("b").node)
                .after(60);

        assertThat(cluster.verdict("a")).isEqualTo("Warning ReportsPaused");
        assertThat(cluster.verdict("b")).isEqualTo("Closed ReportMissing");
        assertThat(cluster.health().reportLag(cluster.now)).isZero();
    }

    @Test
    void managersThatAreOffAreWarningsUnlessNoNodeAligns() {
        cluster.put(new ModelNode(
                "loose", new KubeletPolicy(Alignment.NONE, KubeletPolicy.Scope.POD, false, Map.of(), false, Map.of())));
        assertThat(cluster.verdict("loose")).isEqualTo("Warning PolicyNone CpuManagerOff MemoryManagerOff");
        assertThat(cluster.status(TOPOLOGY_READY)).isEqualTo("False NoNodeAligns");

        assertThat(cluster.put(a).status(TOPOLOGY_READY)).isEqualTo("True PolicyNone");
        assertThat(cluster.verdict("a")).isEqualTo("Ready");
        assertThat(cluster.verdict("loose")).endsWith("SettingsDiffer");
    }

    @Test
    void theMinorityOfAGroupDiffersEvenIfItCameFirst() {
        cluster.put(a).after(1);
        cluster.put(new ModelNode("b", policy(Alignment.RESTRICTED)), new ModelNode("c", policy(Alignment.RESTRICTED)));

        assertThat(cluster.node("a").findings().getFirst().cause())
                .endsWith("group all: topologyManagerPolicy is single-numa-node, not restricted");
        assertThat(cluster.verdict("b")).isEqualTo("Ready");

        cluster.cache.removeNode("b");
        cluster.cache.removeNode("c");
        assertThat(cluster.verdict("a")).isEqualTo("Ready");
    }

    @Test
    void anotherExporterHasOverAMinuteToAgreeWithThePods() {
        cluster.put(a.run("db", "4")).put(a.foreignReport());
        assertThat(cluster.verdict("a")).isEqualTo("Warning ForeignExporter");

        cluster.cache.removePod(new PodName("default", "db"));
        cluster.after(74);
        assertThat(cluster.verdict("a")).isEqualTo("Pending ReportDisagrees ForeignExporter");
        cluster.after(1);
        assertThat(cluster.verdict("a")).isEqualTo("Closed ReportDisagrees ForeignExporter");
    }

    @Test
    void anotherExporterThatHasStoppedIsNoticed() {
        cluster.put(a)
                .put(a.foreignReport())
                .put(ModelNode.pod("db", "4", "a", "Running"))
                .after(121);
        cluster.after(10);

        assertThat(cluster.verdict("a")).isEqualTo("Warning ReportOutdated ForeignExporter");
    }

    @Test
    void statusHoldsStillWhileTwoExportersTakeTurns() {
        a.problems.add(new ExporterProblem(ExporterProblem.Kind.TwoExporters, "there is another; remove it"));
        assertThat(cluster.put(a).verdict("a")).isEqualTo("Warning TwoExporters");
        assertThat(cluster.put(a.foreignReport()).verdict("a")).isEqualTo("Warning TwoExporters");

        a.exporter.getStatus().setConditions(List.of());
        assertThat(cluster.put(a.exporter).verdict("a")).isEqualTo("Warning ForeignExporter");
    }

    @Test
    void aRejectionShowsUntilItsPodIsClearedAwayOrAnHourHasPassed() {
        cluster.put(a, new ModelNode("b")).put(rejected("deleted", "a")).put(rejected("kept", "b"));
        cluster.cache.removePod(new PodName("default", "deleted"));
        cluster.after(29);
        assertThat(cluster.node("a").findings().getFirst().cause())
                .contains("default/deleted", "TopologyAffinityError");

        cluster.after(1);
        assertThat(cluster.verdict("a")).isEqualTo("Ready");
        assertThat(cluster.verdict("b")).isEqualTo("Warning KubeletRefusals");

        cluster.after(3600);
        assertThat(cluster.verdict("b")).isEqualTo("Ready");
    }

    private static Pod rejected(String name, String node) {
        Pod pod = ModelNode.pod(name, "20", node, "Failed");
        pod.getStatus().setReason("TopologyAffinityError");
        return pod;
    }

    @Test
    void ourOwnOrphanedReportsAreDueForRemovalBeforeStatusShowsThem() {
        var tracker = NodeHealthTracker.following(cluster.cache);
        cluster.cache.putGroup("all", Optional.empty());
        cluster.put(a.node).put(a.report());
        tracker.update(Instant.EPOCH);

        assertThat(tracker.leftOverReports(Instant.EPOCH.plusSeconds(4))).isEmpty();
        assertThat(tracker.leftOverReports(Instant.EPOCH.plusSeconds(6))).containsExactly("a");
        assertThat(NodeFault.ReportOrphaned.threshold()).isGreaterThan(Duration.ofSeconds(6));
    }
}
