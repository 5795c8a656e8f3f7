package io.numaresources.scheduling.cache;

import static io.numaresources.scheduling.TestPods.START;
import static io.numaresources.scheduling.TestPods.at;
import static io.numaresources.scheduling.TestPods.pending;
import static io.numaresources.scheduling.TestPods.terminating;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each test is a way for a report and the API to differ. Zones have 16 CPUs each. */
class NodeInfoTest {
    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final NodeEvaluator evaluator = new NodeEvaluator(node.cache, TestNode.SETTINGS);

    @Test
    void aBurstIsPlacedWithoutWaitingForAReport() {
        for (String name : new String[] {"a", "b"}) {
            assertThat(node.fits("10")).isTrue();
            node.cache.putPod(pending(name, "10"));
            assertThat(node.cache.tryReserve(pending(name, "10"), node.cache.snapshot(node.name), START))
                    .isPresent();
        }

        assertThat(node.why("10")).isEqualTo("needs 10 CPUs in one zone; zones have 6 and 6 free");
    }

    @Test
    void aPodWaitsIfAnotherOrderOfArrivalWouldRejectIt() {
        // 10, 10, 6, 6 fits, but 6, 6, 10, 10 does not.
        node.bind("a", "10");
        node.bind("b", "10");
        node.bind("c", "6");

        assertThat(node.why("6")).contains("depends on the order");
    }

    @Test
    void aPodWaitsIfItCouldOvertakeAndStarveOneInFlight() {
        node.run("resident", "6");
        node.run("other", "12");
        node.bind("ahead", "10");

        assertThat(node.why("4")).contains("depends on the order");
    }

    @Test
    void anotherSchedulersDoomedPodHoldsNobodyUp() {
        node.run("a", "10");
        node.run("b", "10");
        node.bind("doomed", "8");

        assertThat(node.fits("4")).isTrue();
    }

    @Test
    void aTerminatingPodHoldsItsZoneUntilItHasFinished() {
        PodInfo leaving = node.show(terminating(node.run("leaving", "10")));
        node.run("other", "10");
        assertThat(node.fits("8")).isFalse();

        node.show(at(Stage.FINISHED, leaving));

        assertThat(node.fits("8")).as("although the report still lists it").isTrue();
    }

    @Test
    void aPodInFlightMayHaveComeBeforeAReleaseThatIsOver() {
        PodInfo finished = node.run("finished", "16");
        node.bind("ahead", "10");
        node.show(at(Stage.FINISHED, finished));

        // It is in zone 1 if it came first, and otherwise in zone 0: either way one zone is empty.
        assertThat(node.fits("16")).isTrue();
        assertThat(node.fits("6 + 16")).as("the 6 could land in the empty zone").isFalse();
    }

    @Test
    void aDeletedPodsRoomIsUsedOnceTheKubeletHasDroppedIt() {
        PodInfo gone = node.run("gone", "10");
        node.run("other", "10");
        node.delete(gone);
        assertThat(node.fits("8")).isFalse();

        node.report();

        assertThat(node.fits("8")).isTrue();
    }

    @Test
    void aReusedNameIsNotTakenForThePodThatTheReportShows() {
        PodInfo first = node.run("db", "2");
        node.run("other", "8");
        node.delete(first);
        node.bind("db~2", "12");

        assertThat(node.fits("10")).isFalse();
    }

    @Test
    void aFinishedInitContainerKeepsItsCpusThoughNoExporterSawItStart() {
        node.run("holder", "10 init + 2");
        node.run("other", "10");
        assertThat(node.why("8")).endsWith("zones have 6 and 6 free");

        node.replaceExporter();

        assertThat(node.why("8")).endsWith("zones have 6 and 6 free");
        assertThat(node.fits("6")).isTrue();
    }

    @Test
    void hiddenCpusOfAnUnknownZoneAreChargedToEveryZone() {
        node.run("holder", "10 init + 500m");
        assertThat(node.fits("16")).as("the exporter saw where they went").isTrue();

        node.replaceExporter();

        assertThat(node.why("16")).endsWith("zones have 6 and 6 free");
    }

    @Test
    void anInitContainersMemoryIsHeldOnlyUntilThePodStarts() {
        node.run("other", "16 memory=60Gi");
        PodInfo pod = node.bind("starting", "2 init memory=40Gi + 2");
        node.kubelet.admit(pod);
        node.report();
        assertThat(node.fits("2 memory=26Gi")).isFalse();

        node.show(at(Stage.STARTED, pod));

        assertThat(node.fits("2 memory=26Gi")).isTrue();
    }

    @Test
    void aRestartedKubeletPinsAnInitContainersMemoryAgain() {
        node.run("other", "16 memory=60Gi");
        node.run("started", "2 init memory=40Gi + 2");
        assertThat(node.fits("2 memory=24Gi")).isTrue();

        node.restartKubelet();

        assertThat(node.fits("2 memory=24Gi")).isFalse();
        assertThat(node.fits("2 memory=23Gi")).isTrue();
    }

    @Test
    void aPodThatEndsUnreportedMayHaveDecidedTheZoneOfTheNext() {
        node.run("resident", "2");
        PodInfo brief = node.bind("brief", "10");
        PodInfo next = node.bind("next", "8");
        node.kubelet.admit(brief);
        node.kubelet.admit(next);

        node.delete(brief);
        assertThat(node.fits("16")).isFalse();

        node.report();
        assertThat(node.why("16")).endsWith("zones have 14 and 8 free");
        assertThat(node.fits("14")).isTrue();
    }

    @Test
    void aPodInFlightIsNotWrittenOffForAnEstimate() {
        node.run("holder", "12 init + 500m");
        node.replaceExporter();

        node.bind("theirs", "14");

        assertThat(node.fits("3 + 3")).isFalse();
    }

    @Test
    void aResourceWithNoHealthyDeviceTakesNoPodThoughTheNodeStillOffersIt() {
        Machine machine = Machines.DEFAULT;
        TestNode sick = TestNode.of(new Machine(
                machine.policy(),
                machine.zones(),
                machine.allocatableCpus(),
                List.of(new Devices(Machines.GPU, ZoneSet.NONE, 0))));

        assertThat(sick.fits("2 " + Machines.GPU + "=1")).isFalse();
        assertThat(sick.fits("2")).isTrue();
    }

    @Test
    void memoryThatNoZoneCouldHoldIsNotBlamedOnItsNeighbours() {
        node.run("resident", "2");

        assertThat(node.why("2 memory=70Gi"))
                .isEqualTo("needs 70Gi of memory in one zone; zones have 63Gi and 64Gi free");
    }

    @Test
    void sharedPoolRequestsCountAgainstTheNode() {
        node.bind("shared", "30 burstable");

        assertThat(node.fits("4")).isFalse();
        assertThat(node.fits("2")).isTrue();
    }

    @Test
    void aNominatedPodKeepsItsRoomFromOthersButNotFromItself() {
        node.run("resident", "10");
        PodInfo nominee = TestPods.pod("nominee", "10", node.name, Stage.PENDING);
        node.cache.putPod(nominee);

        assertThat(node.fits("8")).isFalse();
        assertThat(evaluator.fit(nominee, node.name, START)).isInstanceOf(FilterResult.Fits.class);
    }

    @Test
    void aBindWithNoKnownOutcomeKeepsItsRoomUntilItCanNoLongerSucceed() {
        node.run("resident", "10");
        PodInfo unsure = pending("unsure", "10");
        node.cache.putPod(unsure);
        assertThat(node.cache.tryReserve(unsure, node.cache.snapshot(node.name), START))
                .isPresent();
        assertThat(node.fits("8")).isFalse();
        assertThat(evaluator.fit(unsure, node.name, START)).isInstanceOf(FilterResult.Fits.class);

        assertThat(evaluator.fit(pending("small", "2"), node.name, START.plusSeconds(60)))
                .as("the report is not to blame")
                .isInstanceOf(FilterResult.Fits.class);

        node.cache.expire(START.plusSeconds(91));

        assertThat(node.fits("8")).isTrue();
    }

    @Test
    void evictionIsApprovedOnlyIfItFreesTheRightZone() {
        node.run("stays", "8");
        node.run("in-zone-0", "6");
        node.run("stays-too", "4");
        node.run("in-zone-1", "6");
        PodInfo pod = pending("p", "10");

        // Either eviction frees six CPUs, and leaves fourteen on the node.
        assertThat(evaluator.fitTogether(
                        List.of(pod), node.cache.snapshot(node.name), Set.of("in-zone-1")::contains, true, START))
                .isInstanceOf(FilterResult.Fits.class);
        assertThat(evaluator.fitTogether(
                        List.of(pod), node.cache.snapshot(node.name), Set.of("in-zone-0")::contains, true, START))
                .isInstanceOf(FilterResult.Waits.class);
    }

    @Test
    void anUnknownPolicyIsJudgedByTheStrictest() {
        TestNode unknown = TestNode.of(Machines.of(Alignment.UNKNOWN, Scope.CONTAINER, Map.of()));

        assertThat(unknown.fits("16")).isTrue();
        assertThat(unknown.fits("10 + 10")).isFalse();
        assertThat(unknown.fits("3")).isFalse();
    }

    @Test
    void withAnUnknownOptionOnePodArrivesAtATimeAndTheReasonNamesIt() {
        TestNode odd = TestNode.of(Machines.of(Alignment.SINGLE_NUMA_NODE, Scope.POD, Map.of("brand-new", "true")));
        assertThat(odd.fits("4")).isTrue();

        odd.bind("ahead", "4");

        assertThat(odd.why("4")).contains("brand-new");
    }

    @Test
    void equalDemandsAreShared() {
        var shared = new Interner();
        PodDemand first = shared.demand(pending("a", "4").demand());

        assertThat(shared.demand(pending("b", "4").demand())).isSameAs(first);
    }
}
