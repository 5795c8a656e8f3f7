package io.numaresources.scheduling.cache;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.pending;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TaintBuilder;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Role;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When a node takes none of our pods, and when it opens again. */
class NodeUnavailableTest {
    private static final String PLAIN = "100m burstable";

    private final TestNode node = TestNode.of(Machines.DEFAULT);

    @Test
    void aNodeThatShouldReportTakesNothingUntilItHas() {
        node.cache.putTopology(node.name, ParsedTopology.MISSING);
        assertThat(node.why(PLAIN)).isEqualTo("its exporter has not reported yet");

        node.report();

        assertThat(node.fits(PLAIN)).isTrue();
    }

    @Test
    void aNodeOutsideEveryGroupTakesOnlyPodsThatNeedNoAlignment() {
        node.cache.putGroup("all", Optional.empty());
        node.cache.removePod(TestNode.exporter(node.name).name());

        for (ParsedTopology reading : List.of(node.report(), ParsedTopology.MISSING)) {
            node.cache.putTopology(node.name, reading);
            assertThat(node.fits(PLAIN)).isTrue();
            assertThat(node.why("2")).contains("no node group");
        }
    }

    @Test
    void aTaintThatKeepsTheExporterOffIsNamedWithItsFix() {
        taint("node.kubernetes.io/lifecycle");
        assertThat(node.fits("2")).as("while the exporter runs").isTrue();
        node.cache.removePod(TestNode.exporter(node.name).name());

        for (ParsedTopology reading : List.of(node.report(), ParsedTopology.MISSING)) {
            node.cache.putTopology(node.name, reading);
            assertThat(node.fits(PLAIN)).isTrue();
            assertThat(node.why("2"))
                    .contains("node.kubernetes.io/lifecycle:NoSchedule", "config.tolerations of the node group all");
        }
    }

    @Test
    void theTaintOfANodeThatIsDownIsNotBlamed() {
        taint("node.kubernetes.io/not-ready");
        node.cache.removePod(TestNode.exporter(node.name).name());

        assertThat(node.why(PLAIN)).isEqualTo("its exporter is not Ready");
    }

    @Test
    void aStaticPodClosesTheNodeUntilItsMirrorAppearsAndIsThenCountedOnce() {
        PodInfo mirror = TestPods.as(Role.MIRROR, TestPods.pod("agent-n", "4", node.name, Stage.STARTED));
        node.kubelet.admit(mirror);
        node.report();
        assertThat(node.why(PLAIN)).contains("static pod default/agent");

        node.show(mirror);
        node.report();
        node.run("first", "16");
        assertThat(node.why("16")).endsWith("zones have 12 and 0 free");

        node.cache.removePod(mirror.name());
        assertThat(node.why(PLAIN)).contains("static pod default/agent");
    }

    @Test
    void aReportFromBeforeARebootIsVoid() {
        node.cache.putNode(TestNode.facts(node.name, "next boot"));

        assertThat(node.why(PLAIN)).contains("before it last booted");
    }

    @Test
    void anExporterInAnotherNamespaceVouchesForNothing() {
        var cache = new SchedulerCache("numaresources");

        assertThat(new TestNode(cache, "n", Machines.DEFAULT).why(PLAIN)).isEqualTo("its exporter is not Ready");
    }

    @Test
    void anExportersProblemIsThePodsReason() {
        var problem = new ExporterProblem(ExporterProblem.Kind.SocketForbidden, "cause and fix");
        var sound = (Report) node.report();
        node.cache.putTopology(
                node.name, new Report(sound.machine(), sound.bootId(), sound.group(), sound.pods(), List.of(problem)));

        assertThat(node.why(PLAIN)).isEqualTo("cause and fix");
    }

    @Test
    void aReportIsStaleForMissingAPodAndNeverForItsAge() {
        Instant later = START.plus(NodeInfo.STALE_AFTER).plusSeconds(1);
        assertThat(whyAt(later)).isEqualTo("fits");

        node.bind("missed", "2");
        assertThat(whyAt(START)).isEqualTo("fits");
        assertThat(whyAt(later)).isEqualTo("its report does not show default/missed");

        node.cache.putGroup("all", Optional.of(new ExporterNodeSelector("all", true, Map.of(), List.of(), List.of())));
        assertThat(whyAt(later)).as("under infoRefreshPause").isEqualTo("fits");
    }

    @Test
    void aMalformedReportClosesItsNodeAlone() {
        var other = new TestNode(node.cache, "other", Machines.DEFAULT);

        node.cache.putTopology(node.name, new ParsedTopology.Malformed("it has no zone"));

        assertThat(node.why("2")).endsWith("malformed: it has no zone");
        assertThat(other.fits("2")).isTrue();
    }

    @Test
    void eachRejectionDoublesTheBackOffForSuchPodsEvenOnceThePodIsDeleted() {
        node.delete(node.show(TestPods.rejected(ours("first"))));
        assertThat(whyAt(START.plusSeconds(29))).contains("refused default/first");
        assertThat(node.fits("4")).isTrue();
        assertThat(whyAt(START.plusSeconds(31))).isEqualTo("fits");

        node.show(TestPods.since(START.plusSeconds(31), TestPods.rejected(ours("second"))));

        assertThat(whyAt(START.plusSeconds(90))).endsWith("for 60 s");
        assertThat(whyAt(START.plusSeconds(92))).isEqualTo("fits");
    }

    @Test
    void aRunningPodThatARestartedKubeletRejectsLeavesTheNodeToItsReplacement() {
        node.run("killed", "16");
        node.run("other", "16");

        node.show(PodInfo.of(new PodBuilder()
                .withNewMetadata()
                .withNamespace(TestPods.NAMESPACE)
                .withName("killed")
                .withUid("killed")
                .withCreationTimestamp(START.toString())
                .endMetadata()
                .withNewSpecLike(PodShapes.spec("16"))
                .withNodeName(node.name)
                .endSpec()
                .withNewStatus()
                .withPhase("Failed")
                .withReason("SMTAlignmentError")
                .addNewContainerStatus()
                .withContainerID("containerd://1")
                .endContainerStatus()
                .endStatus()
                .build()));

        assertThat(node.why("16")).isEqualTo("fits");
    }

    @Test
    void aPodThatWasSeenRunningIsNoRejectionThoughItsStatusIsWiped() {
        PodInfo running = node.run("killed", "2");
        PodInfo wiped = TestPods.at(Stage.BOUND, running).after(running);

        node.show(TestPods.rejected(running).after(wiped));

        assertThat(node.why("2")).isEqualTo("fits");
        assertThat(TestPods.rejected(running)
                        .after(TestPods.at(Stage.BOUND, running))
                        .rejection())
                .isNotNull();
    }

    @Test
    void aRejectedPodThatWeDidNotBindHoldsNoneOfOursBack() {
        PodInfo direct = node.cache.observe(TestPods.pod("direct", "2", node.name, Stage.BOUND), START, false);

        // Its owner adds our annotation afterwards.
        node.cache.observe(TestPods.rejected(TestPods.with(PodInfo.Trait.BOUND_BY_US, direct)), START, false);

        assertThat(node.cache.rejections(node.name)).hasSize(1);
        assertThat(whyAt(START)).isEqualTo("fits");
    }

    @Test
    void ourAnnotationOnAPodThatWasRejectedBeforeWeStartedBacksNoNodeOff() {
        PodInfo marked = TestPods.with(PodInfo.Trait.BOUND_BY_US, TestPods.pod("old", "2", node.name, Stage.BOUND));

        node.cache.observe(TestPods.rejected(marked), START, true);

        assertThat(whyAt(START)).isEqualTo("fits");
    }

    @ParameterizedTest
    @ValueSource(ints = {-7_200, 0, 7_200})
    void stalenessAndBackOffGoByOurOwnClock(int secondsAhead) {
        Instant now = START.plusSeconds(secondsAhead);
        PodInfo pod = TestPods.with(PodInfo.Trait.BOUND_BY_US, TestPods.pod("p~1", "2", node.name, Stage.BOUND));

        node.cache.observe(pod, now, false);
        assertThat(whyAt(now.plusSeconds(9))).isEqualTo("fits");
        assertThat(whyAt(now.plusSeconds(11))).contains("does not show");

        node.cache.observe(TestPods.rejected(pod), now.plusSeconds(20), false);
        assertThat(whyAt(now.plusSeconds(49))).contains("refused");
        assertThat(whyAt(now.plusSeconds(51))).isEqualTo("fits");
    }

    @Test
    void podsThatWereInFlightBeforeTheWatchBeganMustBeReportedFirst() {
        PodInfo pod = TestPods.pod("early", "2", node.name, Stage.BOUND);
        node.cache.observe(pod, START, true);
        assertThat(node.why("2")).isEqualTo(AdmissionOrders.UNPREDICTABLE);

        node.kubelet.admit(node.show(pod));
        node.report();
        assertThat(node.fits("2")).isTrue();
    }

    @Test
    void aPodThatTheApiServerHasLostIsNotCalledStatic() {
        node.kubelet.admit(TestPods.pod("web", "4", node.name, Stage.STARTED));
        node.report();

        assertThat(node.why(PLAIN))
                .contains("default/web, which the API server does not have")
                .doesNotContain("static");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1e102",
                "1E+2147483647",
                "123456789012345678901234567890123456789012345678901234567890123456789Ei",
                "1e-999"
            })
    void noQuantityThatTheApiServerAcceptsDropsAPodOrFillsItsNode(String amount) {
        PodSpec spec = PodShapes.spec("10 ephemeral-storage=" + amount);
        spec.setNodeName(node.name);

        PodInfo pod = PodInfo.of(
                new PodBuilder().withNewMetadata().endMetadata().withSpec(spec).build());

        assertThat(pod.demand().requests()).containsEntry("cpu", 10_000L);
        assertThat(pod.demand().requests().get("ephemeral-storage")).isBetween(0L, 1L);
    }

    private PodInfo ours(String uid) {
        return node.show(TestPods.with(PodInfo.Trait.BOUND_BY_US, node.bind(uid, "2")));
    }

    private String whyAt(Instant now) {
        return TestNode.describe(
                new NodeEvaluator(node.cache, TestNode.SETTINGS).fit(pending("p", "2"), node.name, now));
    }

    private void taint(String key) {
        Taint taint = new TaintBuilder().withKey(key).withEffect("NoSchedule").build();
        NodeSummary was = node.cache.node(node.name).orElseThrow().inputs().node();
        node.cache.putNode(new NodeSummary(
                was.name(),
                was.uid(),
                was.bootId(),
                was.kubeletVersion(),
                was.labels(),
                List.of(taint),
                was.capacity(),
                was.allocatable(),
                NodeSummary.DEFAULT_KUBELET_PORT,
                Instant.EPOCH));
    }
}
