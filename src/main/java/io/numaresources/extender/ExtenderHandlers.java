package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** The handlers of the four verbs, wired to one cache. */
record ExtenderHandlers(
        FilterHandler filter,
        PrioritizeHandler prioritize,
        PreemptHandler preempt,
        BindHandler bind,
        UnschedulablePods waiting) {
    static ExtenderHandlers over(
            CacheInformers informers,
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
        return new ExtenderHandlers(
                new FilterHandler(cache, informers.preferences(), evaluator, waiting, pendingBind, synced, clock),
                new PrioritizeHandler(cache, evaluator, clock),
                new PreemptHandler(cache, evaluator, synced, clock),
                new BindHandler(client, cache, evaluator, mayBind, pendingBind::decided, clock, metrics),
                waiting);
    }

    void serveOn(ExtenderServer server) {
        server.serve("filter", ExtenderApi.Candidates.class, filter::filter)
                .serve("prioritize", ExtenderApi.Candidates.class, prioritize::prioritize)
                .serve("preempt", ExtenderApi.Preemption.class, preempt::preempt)
                .serve("bind", ExtenderApi.Bind.class, bind::bind)
                .start();
    }
}
