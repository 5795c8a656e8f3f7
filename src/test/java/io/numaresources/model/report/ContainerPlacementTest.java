package io.numaresources.model.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.ExporterSettings;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.Machines;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The expected values were printed by the Go library that OpenShift's scheduler plugin reads them with. */
class ContainerPlacementTest {
    @Test
    void aFewContainersAreWrittenAsTheLibraryWritesThem() {
        assertThat(attributes(Machines.DEFAULT, 9, number -> number % 3 == 0 ? 0 : 1))
                .containsExactly("npv0v001::ve=leb89::cc=9::nn=2::bn=1", "node-0 !$%");
    }

    @Test
    void soAreGapsOfTwoAndThreeDigits() {
        assertThat(attributes(Machines.DEFAULT, 6000, number -> number % 1500 == 7 ? 1 : 0))
                .containsExactly("npv0v001::ve=leb89::cc=6000::nn=2::bn=0", "node-1 xHk%f$hhL");
    }

    @Test
    void soIsAnEmptyNode() {
        assertThat(attributes(Machines.DEFAULT, 0, _ -> 0)).containsExactly("npv0v001::ve=leb89::cc=0::nn=2::bn=0");
    }

    @Test
    void aContainerInTwoZonesCannotBeWrittenSoNothingIs() {
        NodeResourceTopology nrt = empty(Machines.DEFAULT);

        ContainerPlacement.addTo(
                nrt,
                Machines.DEFAULT,
                List.of(new ContainerPlacement.Placed(new PodName("a", "b"), "c", ZoneSet.of(0, 1))));

        assertThat(nrt.attributes).isEqualTo(empty(Machines.DEFAULT).attributes);
    }

    private static List<String> attributes(Machine machine, int containers, IntUnaryOperator zone) {
        NodeResourceTopology nrt = empty(machine);
        ContainerPlacement.addTo(
                nrt,
                machine,
                IntStream.range(0, containers)
                        .mapToObj(number -> new ContainerPlacement.Placed(
                                new PodName("ns", "pod-" + number), "main", ZoneSet.of(zone.applyAsInt(number))))
                        .toList());
        return Stream.concat(
                        nrt.attributes.stream()
                                .filter(attribute -> attribute.name().equals(ContainerPlacement.METADATA))
                                .map(NodeResourceTopology.Attribute::value),
                        nrt.zones.stream()
                                .filter(each -> each.attributes() != null)
                                .map(each -> each.name() + " "
                                        + each.attributes().getFirst().value()))
                .toList();
    }

    private static NodeResourceTopology empty(Machine machine) {
        return NrtWriter.write(
                "node",
                new Report(machine, "boot", "all", List.of(), List.of()),
                List.of(),
                ExporterSettings.Fingerprinting.Enabled);
    }
}
