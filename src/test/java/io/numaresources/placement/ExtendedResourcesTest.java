package io.numaresources.placement;

import static io.numaresources.placement.Machines.GPU;
import static io.numaresources.placement.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.topology.Devices;
import io.numaresources.topology.HiddenState;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Report;
import io.numaresources.topology.ZoneSet;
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
    private final Placer placer = new Placer(node.ledger, TestNode.SETTINGS);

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
        PodFacts claimed = PodFacts.of(new PodBuilder()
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
                        placer.fitToBind(TestPods.pending("p", SHAPE), node.ledger.snapshot(node.name), START)))
                .contains("no DRA claim");
        assertThat(placer.fitToBind(claimed, node.ledger.snapshot(node.name), START))
                .isInstanceOf(Fit.Fits.class);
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
        return !placer.candidates(TestPods.pending("p", shape), List.of(node.name), false, START)
                .isEmpty();
    }

    private void show(String version, long capacity, long allocatable, List<Devices> devices, Set<String> reported) {
        node.ledger.putNode(new NodeFacts(
                node.name,
                node.name,
                "boot",
                version,
                Map.of(),
                List.of(),
                gpus(capacity),
                gpus(allocatable),
                NodeFacts.DEFAULT_KUBELET_PORT));
        Machine machine = Machines.DEFAULT;
        node.ledger.putReading(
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
