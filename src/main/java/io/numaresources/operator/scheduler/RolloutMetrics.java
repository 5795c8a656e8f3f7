package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.Condition;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.health.Conditions;
import io.numaresources.rollout.state.RolloutEvent;
import io.numaresources.rollout.status.SchedulerConditions;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The scheduler's conditions and rollout steps as metrics. */
final class RolloutMetrics {
    private final MeterRegistry registry;
    private volatile List<Condition> conditions = List.of();
    private volatile BooleanSupplier exists = () -> false;

    RolloutMetrics(MeterRegistry registry) {
        this.registry = registry;
        // From zero, or a rate would miss the first of each.
        RolloutEvent.reasons().forEach(this::steps);
        for (String type : List.of(
                Conditions.AVAILABLE,
                Conditions.PROGRESSING,
                Conditions.DEGRADED,
                Conditions.UPGRADEABLE,
                SchedulerConditions.COMPATIBLE)) {
            Gauge.builder("numa.scheduler.condition", () -> value(type))
                    .description(
                            "1 while the NUMAResourcesScheduler's condition is true, otherwise 0; NaN with no such resource")
                    .tag("type", type)
                    .register(registry);
        }
    }

    void count(RolloutEvent step) {
        steps(step.reason()).increment();
    }

    void show(List<Condition> latest) {
        conditions = latest;
    }

    /** No pass runs for a deleted resource, so its last conditions must be withdrawn some other way. */
    void showWhile(BooleanSupplier resourceExists) {
        exists = resourceExists;
    }

    private double value(String type) {
        return Conditions.find(conditions, type)
                .filter(_ -> exists.getAsBoolean())
                .map(condition -> Conditions.isTrue(condition) ? 1.0 : 0.0)
                .orElse(Double.NaN);
    }

    private Counter steps(String step) {
        return Counter.builder("numa.scheduler.rollout.steps")
                .description("Stages entered and ends reached by scheduler rollouts")
                .tag("step", step)
                .register(registry);
    }
}
