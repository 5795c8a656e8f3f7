package io.numaresources.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.scheduling.Machines;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Decisions of real kubelets. Each file has its count, how many precede a split group, and how many of those wait. */
@ParameterizedClass(name = "{0}")
@CsvSource({
    "even-zones, 1600, 1600, 0",
    "development, 325, 322, 0",
    "fresh, 1050, 1050, 0",
    "older-kubelets, 200, 185, 1",
    "memory-groups, 360, 322, 3",
    "development-1.36, 575, 553, 0",
    "fresh-1.36, 1100, 1088, 1",
    "align-by-socket, 200, 200, 0",
    "pod-level, 200, 200, 0",
    "pod-level-managers, 350, 315, 0"
})
class RecordingsTest {
    private final List<Decision> decisions = new ArrayList<>();
    /** Those before a zone of a memory group was used on its own, after which the allocations no longer tell all. */
    private final List<Decision> knowable = new ArrayList<>();

    private final Path file;
    private final int cautiousWaits;

    RecordingsTest(String name, int count, int knowableCount, int cautiousWaits) throws IOException {
        this.cautiousWaits = cautiousWaits;
        this.file = Path.of("src/test/resources/recordings", name + ".jsonl.gz");
        try (InputStream input = Files.newInputStream(file)) {
            Recording.read(input, sequence -> {
                List<Decision> replayed = Replayer.replay(sequence);
                decisions.addAll(replayed);
                replayed.stream()
                        .takeWhile(decision -> groupsAreIntact(decision.before()))
                        .forEach(knowable::add);
            });
        }
        assertThat(decisions).hasSize(count);
        assertThat(knowable).hasSize(knowableCount);
    }

    @Test
    void theModelAgreesWithEveryOne() {
        assertThat(decisions.stream().flatMap(decision -> decision.disagreement().stream()))
                .isEmpty();
    }

    @Test
    void theModelKeepsTheSameMemoryBooksAsTheKubelet() throws IOException {
        var steps = new ArrayList<JsonNode>();
        try (InputStream input = new GZIPInputStream(Files.newInputStream(file))) {
            new ObjectMapper()
                    .readerFor(JsonNode.class)
                    .<JsonNode>readValues(input)
                    .forEachRemaining(line -> line.get("steps").forEach(steps::add));
        }
        steps.removeIf(step -> !step.has("pod"));
        for (int i = 0; i < steps.size(); i++) {
            NodeState node = decisions.get(i).after();
            for (JsonNode zone : steps.get(i).at("/after/memory")) {
                int id = zone.get("id").asInt();
                String group = zone.get("assignments").asInt() == 0
                        ? "[]"
                        : zone.get("cells").toString();
                assertThat("[" + Machines.memoryGroup(node, id) + "]")
                        .as("decision %d", i)
                        .isEqualTo(group);
                for (var free : zone.get("free").properties()) {
                    assertThat(node.free(free.getKey(), id))
                            .as("decision %d", i)
                            .isEqualTo(free.getValue().asLong());
                }
            }
        }
    }

    @Test
    void aStateRebuiltFromThePodsAllocationsGivesTheSameVerdicts() {
        for (Decision decision : knowable) {
            assertThat(essence(fromHoldings(decision)))
                    .as(decision.step().name())
                    .isEqualTo(essence(
                            Admission.admit(decision.before(), decision.step().pod())));
        }
    }

    @Test
    void fromTheAllocationsAloneNoPodIsAdmittedThatTheManagersRejected() {
        assertThat(decisions)
                .filteredOn(decision ->
                        !decision.step().admitted() && !decision.step().reason().startsWith("OutOf"))
                .map(RecordingsTest::fromHoldings)
                .hasOnlyElementsOfType(Verdict.Rejected.class);
    }

    @Test
    void fromTheAllocationsAloneAnAdmittedPodWaitsOnlyIfItsAdmissionWasUncertain() {
        List<String> waits = knowable.stream()
                .filter(decision -> decision.step().admitted())
                .map(RecordingsTest::fromHoldings)
                .flatMap(verdict ->
                        verdict instanceof Verdict.Rejected rejected ? Stream.of(rejected.message()) : Stream.of())
                .toList();

        assertThat(waits).hasSize(cautiousWaits).allMatch(message -> message.contains(Admission.SEVERAL_PLACEMENTS));
    }

    private static boolean groupsAreIntact(NodeState node) {
        return node.machine().zones().stream()
                .map(zone -> Machines.memoryGroup(node, zone.id()))
                .allMatch(group -> group.stream()
                        .allMatch(zone -> Machines.memoryGroup(node, zone).equals(group)));
    }

    private static Verdict fromHoldings(Decision decision) {
        NodeState rebuilt = decision.before().with(decision.held());
        return Admission.admit(rebuilt, decision.step().pod());
    }

    /** Without the wording, as the allocations do not tell how a group's free memory is split over its zones. */
    private static Object essence(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Admitted admitted ->
                admitted.caveats().contains(Admission.SEVERAL_PLACEMENTS)
                        ? Admission.SEVERAL_PLACEMENTS
                        : admitted.starting();
            case Verdict.Rejected rejected -> rejected.kubeletReason();
        };
    }
}
