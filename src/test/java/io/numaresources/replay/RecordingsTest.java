package io.numaresources.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.admission.Admission;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Decisions of real kubelets. */
@ParameterizedClass(name = "{0}")
@CsvSource({"even-zones, 1600, 0", "development, 325, 0", "fresh, 1050, 0"})
class RecordingsTest {
    private final List<Decision> decisions = new ArrayList<>();
    private final int cautiousWaits;

    RecordingsTest(String name, int count, int cautiousWaits) throws IOException {
        this.cautiousWaits = cautiousWaits;
        try (InputStream input = Files.newInputStream(Path.of("src/test/resources/recordings", name + ".jsonl.gz"))) {
            Recording.read(input, sequence -> decisions.addAll(Replayer.replay(sequence)));
        }
        assertThat(decisions).hasSize(count);
    }

    @Test
    void theModelAgreesWithEveryOne() {
        assertThat(decisions.stream().flatMap(decision -> decision.disagreement().stream()))
                .isEmpty();
    }

    @Test
    void aStateRebuiltFromThePodsHoldingsGivesTheSameVerdicts() {
        for (Decision decision : decisions) {
            assertThat(essence(fromHoldings(decision)))
                    .as(decision.step().name())
                    .isEqualTo(essence(
                            Admission.admit(decision.before(), decision.step().pod())));
        }
    }

    @Test
    void fromTheHoldingsAloneNoPodIsAdmittedThatTheManagersRefused() {
        assertThat(decisions)
                .filteredOn(decision ->
                        !decision.step().admitted() && !decision.step().reason().startsWith("OutOf"))
                .map(RecordingsTest::fromHoldings)
                .hasOnlyElementsOfType(Verdict.Refused.class);
    }

    @Test
    void fromTheHoldingsAloneAnAdmittedPodWaitsOnlyIfItsAdmissionWasUncertain() {
        List<String> waits = decisions.stream()
                .filter(decision -> decision.step().admitted())
                .map(RecordingsTest::fromHoldings)
                .flatMap(verdict ->
                        verdict instanceof Verdict.Refused refused ? Stream.of(refused.message()) : Stream.of())
                .toList();

        assertThat(waits).hasSize(cautiousWaits).allMatch(message -> message.contains(Admission.SEVERAL_PLACEMENTS));
    }

    private static Verdict fromHoldings(Decision decision) {
        NodeState rebuilt = decision.before().with(decision.held());
        return Admission.admit(rebuilt, decision.step().pod());
    }

    /** Without the wording, as the holdings do not tell how a group's free memory is split over its zones. */
    private static Object essence(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Admitted admitted -> admitted.starting();
            case Verdict.Refused refused -> refused.kubeletReason();
        };
    }
}
