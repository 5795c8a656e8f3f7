package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** The handlers of the four verbs, wired to one cache. */
record ExtenderHandlers(
        FilterHandler filter,
        PrioritizeHandler prioritize,
        PreemptHandler preempt,
        BindHandler bind,
        UnschedulablePods waiting,
        Planning planning) {
    static ExtenderHandlers over(
            CacheInformers informers,
            PlanningIndex index,
            ExtenderSettings settings,
            KubernetesClient client,
            BooleanSupplier synced,
            BooleanSupplier leading,
            InstantSource clock,
            MeterRegistry metrics) {
        SchedulerCache cache = informers.cache();
        var evaluator = new NodeEvaluator(cache, settings);
        var waiting = new UnschedulablePods(cache, evaluator);
        var pendingBind = new PendingBind();
        BooleanSupplier mayBind = () -> synced.getAsBoolean() && leading.getAsBoolean();
        Planning planning = Planning.over(
                cache, evaluator, index, new ApiActions(client, settings, mayBind, clock, metrics), settings);
        Gauge.builder("numa.extender.gangs.waiting", planning.gangs()::waiting).register(metrics);
        Gauge.builder("numa.extender.reservations", cache.holds()::count).register(metrics);
        return new ExtenderHandlers(
                new FilterHandler(
                        cache, informers.preferences(), evaluator, waiting, pendingBind, planning, synced, clock),
                new PrioritizeHandler(cache, evaluator, clock),
                new PreemptHandler(cache, planning, mayBind, clock),
                new BindHandler(
                        client, cache, evaluator, planning.gangs(), mayBind, pendingBind::decided, clock, metrics),
                waiting,
                planning);
    }

    void serveOn(ExtenderServer server) {
        server.serve("filter", ExtenderApi.Candidates.class, filter::filter)
                .serve("prioritize", ExtenderApi.Candidates.class, prioritize::prioritize)
                .serve("preempt", ExtenderApi.Preemption.class, preempt::preempt)
                .serve("bind", ExtenderApi.Bind.class, bind::bind)
                .start();
    }
}
