package io.numaresources.reporting;

import static io.numaresources.scheduling.TestPods.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.ExporterSettings.PodGlob;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.ModelKubelet;
import io.numaresources.scheduling.TestPods;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTrackerTest {
    private final ModelKubelet kubelet = new ModelKubelet(Machines.DEFAULT);
    private PodTracker tracker = new PodTracker(null);

    @BeforeEach
    void seeTheEmptyNode() {
        see(Map.of());
    }

    @Test
    void aPodHalfAdmittedGetsNoUidUntilItHasAllThatItAskedFor() {
        PodInfo pod = admit("pod", "4");

        see(Map.of(pod.name(), Allocation.NOTHING), pod);
        assertThat(only().uid()).isNull();
        assertThat(tracker.isSettled()).isFalse();

        see(kubelet.list(), pod);
        assertThat(only().uid()).isEqualTo("pod");
        assertThat(tracker.isSettled()).isTrue();
    }

    @Test
    void aReusedNameGetsItsUidOnlyOnceTheKubeletHasAnswered() {
        PodInfo first = admit("db", "4");
        see(kubelet.list(), first);
        PodInfo second = TestPods.pod("db~2", "4", "n", Stage.BOUND);

        see(kubelet.list(), second);
        assertThat(only().uid()).isNull();

        see(kubelet.list(), at(Stage.ADMITTED, second));
        assertThat(only().uid()).isEqualTo("db~2");
    }

    @Test
    void aFinishedPodIsLeftOutThoughAnOldKubeletListsIt() {
        PodInfo pod = admit("job", "4 memory=60Gi");

        see(kubelet.list(), at(Stage.FINISHED, pod));
        assertThat(tracker.all()).isEmpty();
        see(kubelet.list());
        assertThat(tracker.all()).isEmpty();
    }

    @Test
    void aRunningPodStaysWhileARestartedKubeletDoesNotListIt() {
        PodInfo pod = admit("pod", "4");
        see(kubelet.list(), pod);

        see(Map.of(), at(Stage.STARTED, pod));

        assertThat(only().listed().cpus().size()).isEqualTo(4);
    }

    @Test
    void aSharedPoolPodIsNotTheCachesBusiness() {
        PodInfo pod = admit("pod", "2 burstable");

        see(kubelet.list(), pod);

        assertThat(tracker.all()).hasSize(1);
        assertThat(tracker.relevant(Machines.DEFAULT, Set.of())).isEmpty();
    }

    @Test
    void whatInitContainersHoldIsWorkedOutAndOutlivesTheExporter() {
        PodInfo first = admit("first", "10 init " + Machines.GPU + "=2 + 2");
        PodInfo second = admit("second", "4 init + 2");
        see(kubelet.list(), first, second);
        List<ListedPod> published = tracker.relevant(Machines.DEFAULT, Set.of());

        tracker = new PodTracker(new Report(Machines.DEFAULT, "boot", "all", published, List.of()));
        see(kubelet.list(), at(Stage.STARTED, first), at(Stage.STARTED, second));

        assertThat(tracker.all()).isEqualTo(published);
        assertThat(published).extracting(pod -> pod.running().cpus().size()).containsExactly(10, 4);
        assertThat(published.getFirst().running().devices()).singleElement().returns(2, devices -> devices.count());
    }

    @ParameterizedTest
    @CsvSource({
        "*, web-0, true",
        "web-?, web-0, true",
        "web-?, web-10, false",
        "*-[0-4], web-3, true",
        "*-[^0-4], web-3, false",
        "w.b*, web-0, false",
        "*a*a*a*a*a*a*a*a*a*a*b, aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, false"
    })
    void podExcludesAreGlobs(String glob, String name, boolean excluded) {
        assertThat(new PodExcludes(List.of(new PodGlob("def*", glob))).excludes(new PodName("default", name)))
                .isEqualTo(excluded);
    }

    private PodInfo admit(String uid, String shape) {
        PodInfo pod = TestPods.pod(uid, shape, "n", Stage.BOUND);
        assertThat(kubelet.admit(pod)).isTrue();
        return pod;
    }

    private void see(Map<PodName, Allocation> listed, PodInfo... pods) {
        Map<PodName, PodInfo> api = Stream.of(pods).collect(Collectors.toMap(PodInfo::name, pod -> pod));
        tracker.accept(Machines.DEFAULT, new KubeletListing(api, listed, api));
    }

    private ListedPod only() {
        assertThat(tracker.all()).hasSize(1);
        return tracker.all().getFirst();
    }
}
