package io.numaresources.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConditionsTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant NOW = Instant.parse("2026-01-02T00:00:00.750Z");
    private static final List<Condition> BEFORE =
            Conditions.carryOver(null, List.of(Conditions.of("Degraded", true, "A", "old")), 1, THEN);

    @Test
    void aNewReasonOrMessageKeepsTheTransitionTime() {
        Condition next = Conditions.carryOver(BEFORE, List.of(Conditions.of("Degraded", true, "B", "new")), 2, NOW)
                .getFirst();

        assertThat(next.getLastTransitionTime()).isEqualTo("2026-01-01T00:00:00Z");
        assertThat(next.getObservedGeneration()).isEqualTo(2);
    }

    @Test
    void aNewStatusMovesTheTransitionTime() {
        Condition next = Conditions.carryOver(BEFORE, List.of(Conditions.of("Degraded", false, "A", "old")), 1, NOW)
                .getFirst();

        assertThat(next.getLastTransitionTime()).isEqualTo("2026-01-02T00:00:00Z");
    }

    @Test
    void aNewMessageAloneIsNoTransition() {
        assertThat(Conditions.transitions(BEFORE, List.of(Conditions.of("Degraded", true, "A", "new"))))
                .isEmpty();
        assertThat(Conditions.transitions(BEFORE, List.of(Conditions.of("Degraded", true, "B", "old"))))
                .hasSize(1);
    }

    @Test
    void aLongMessageIsCutBetweenCharacters() {
        String face = Character.toString(0x1F600);

        assertThat(Conditions.of("Degraded", true, "A", face.repeat(10_000)).getMessage())
                .isEqualTo(face.repeat(Conditions.MAX_MESSAGE_LENGTH - 3) + "...");
    }
}
