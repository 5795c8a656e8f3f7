package io.numaresources.operator.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.health.Conditions;
import io.numaresources.rollout.state.RolloutEvent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RolloutMetricsTest {
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final RolloutMetrics metrics = new RolloutMetrics(registry);

    @Test
    void everyStepCountsFromZero() {
        metrics.count(new RolloutEvent("Trial", "", false));

        assertThat(Stream.of("Trial", "RolledBack")
                        .map(step -> registry.get("numa.scheduler.rollout.steps")
                                .tag("step", step)
                                .counter()
                                .count()))
                .containsExactly(1.0, 0.0);
    }

    @Test
    void conditionsAreWithdrawnWithTheResource() {
        var available = registry.get("numa.scheduler.condition")
                .tag("type", "Available")
                .gauge();
        metrics.show(List.of(Conditions.of("Available", true, "Available", "")));

        metrics.showWhile(() -> true);
        assertThat(available.value()).isOne();
        metrics.showWhile(() -> false);
        assertThat(available.value()).isNaN();
    }
}
