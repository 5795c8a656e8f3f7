package io.numaresources.extender;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.gang.Gangs;
import io.numaresources.scheduling.gang.NativeGroups;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.preemption.ClusterActions;
import io.numaresources.scheduling.preemption.Preemptions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Preemption and gangs, wired to one cache, and the loop that advances them. */
record Planning(
        ExtenderSettings.Preemption preemption, Preemptions preemptions, Gangs gangs, NativeGroups nativeGroups) {
    private static final Logger LOG = LoggerFactory.getLogger(Planning.class);
    private static final Duration BUSY = Duration.ofMillis(20);
    private static final Duration IDLE = Duration.ofMillis(100);

    static Planning over(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            PlanningIndex index,
            ClusterActions actions,
            ExtenderSettings settings) {
        boolean preempts = settings.preemption() != ExtenderSettings.Preemption.NOBODY;
        return new Planning(
                settings.preemption(),
                new Preemptions(cache, evaluator, index, actions, preempts),
                new Gangs(new Gangs.Context(cache, evaluator, index, actions, preempts)),
                new NativeGroups(cache, evaluator, actions));
    }

    /** Returns only when interrupted. */
    void run(BooleanSupplier mayAct, InstantSource clock) {
        try {
            while (true) {
                long start = System.nanoTime();
                if (mayAct.getAsBoolean()) {
                    advance(clock);
                }
                // Many gangs that cannot fit must leave the verbs half the time.
                Thread.sleep(
                        (preemptions.isIdle() && gangs.isIdle() ? IDLE : BUSY).plusNanos(System.nanoTime() - start));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** A fault in one must not stop the others. */
    void advance(InstantSource clock) {
        for (Consumer<Instant> step :
                List.<Consumer<Instant>>of(preemptions::advance, gangs::advance, nativeGroups::advance)) {
            try {
                step.accept(clock.instant());
            } catch (RuntimeException e) {
                LOG.error("Cannot plan", e);
            }
        }
    }
}
