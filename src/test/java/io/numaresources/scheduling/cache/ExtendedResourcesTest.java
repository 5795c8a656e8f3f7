package io.numaresources.scheduling.cache;

import static io.numaresources.scheduling.Machines.GPU;
import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Node's extended resources, while its report has no healthy device of them. */
class ExtendedResourcesTest {
    private static final String SHAPE = "2 " + GPU + "=1";
    private static final List<Devices> PLUGIN_GONE = List.of(new Devices(GPU, ZoneSet.NONE, 0));

    private final TestNode node = TestNode.of(Machines.DEFAULT);
    private final NodeEvaluator evaluator = new NodeEvaluator(node.cache, TestNode.SETTINGS);

    @ParameterizedTest
    @CsvSource({"v1.36.3, 0, true", "v1.36.3, 8, false", "v1.35.6, 0, false"})
    void aResourceThatItsPluginLeftAtZeroIsLeftToDraWhereTheKubeletDoesSo(
            String version, long capacity, boolean passes) {
        show(version, capacity, 0, PLUGIN_GONE, Set.of());

        assertThat(isOffered(SHAPE)).isEqualTo(passes);
    }

    @Test
    void suchAPodIsBoundOnlyOnceItsStatusShowsTheClaim() {
        show("v1.36.3", 0, 0, PLUGIN_GONE, Set.of());
        PodInfo claimed = PodInfo.of(new PodBuilder()
                .withNewMetadata()
                .endMetadata()
                .withSpec(PodShapes.spec(SHAPE))
                .withNewStatus()
                .withNewExtendedResourceClaimStatus()
                .addNewRequestMapping("c0", "request", GPU)
                .endExtendedResourceClaimStatus()
                .endStatus()
                .build());

        assertThat(TestNode.describe(
                        evaluator.fitToBind(TestPods.pending("p", SHAPE), node.cache.snapshot(node.name), START)))
                .contains("no DRA claim");
        assertThat(evaluator.fitToBind(claimed, node.cache.snapshot(node.name), START))
                .isInstanceOf(FilterResult.Fits.class);
    }

    @Test
    void aRequestForNoneIsRejectedWhileTheKubeletWaitsForThePlugin() {
        show("v1.36.3", 0, 0, PLUGIN_GONE, Set.of());

        assertThat(isOffered("2 " + GPU + "=0")).isFalse();
    }

    @Test
    void aResourceThatIsNewerThanTheReportWaitsForIt() {
        show("v1.34.3", 8, 8, List.of(), Set.of());
        assertThat(isOffered(SHAPE)).isFalse();
        assertThat(node.why(SHAPE)).isEqualTo("its report does not yet tell where its example.com/gpu are");
        assertThat(isOffered("2")).isTrue();

        show("v1.34.3", 8, 8, List.of(), Set.of(GPU));
        assertThat(isOffered(SHAPE)).as("no plugin serves it").isTrue();
    }

    private boolean isOffered(String shape) {
        return !evaluator
                .candidates(TestPods.pending("p", shape), List.of(node.name), false, START)
                .isEmpty();
    }

    private void show(String version, long capacity, long allocatable, List<Devices> devices, Set<String> reported) {
        node.cache.putNode(new NodeSummary(
                node.name,
                node.name,
                "boot",
                version,
                Map.of(),
                List.of(),
                gpus(capacity),
                gpus(allocatable),
                NodeSummary.DEFAULT_KUBELET_PORT,
                Instant.EPOCH));
        Machine machine = Machines.DEFAULT;
        node.cache.putTopology(
                node.name,
                new Report(
                        new Machine(machine.policy(), machine.zones(), machine.allocatableCpus(), devices),
                        "boot",
                        "all",
                        List.of(),
                        List.of(),
                        HiddenState.NONE,
                        reported));
    }

    private Map<String, Long> gpus(long count) {
        var amounts = new HashMap<>(TestNode.facts(node.name, "boot").allocatable());
        amounts.put(GPU, count);
        return amounts;
    }
}
