package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Placer;
import io.numaresources.placement.WaitingPods;
import io.numaresources.serving.LiveLedger;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** The handlers of the four verbs, wired to one cache. */
record Verbs(
        FilterHandler filter, PrioritizeHandler prioritize, PreemptHandler preempt, Binder bind, WaitingPods waiting) {
    static Verbs over(
            LiveLedger informers,
            ExtenderSettings settings,
            KubernetesClient client,
            BooleanSupplier synced,
            BooleanSupplier leading,
            InstantSource clock,
            MeterRegistry metrics) {
        ClusterLedger cache = informers.cache();
        var placer = new Placer(cache, settings);
        var waiting = new WaitingPods(cache, placer);
        var lastBind = new LastBind();
        BooleanSupplier mayBind = () -> synced.getAsBoolean() && leading.getAsBoolean();
        return new Verbs(
                new FilterHandler(cache, informers.preferences(), placer, waiting, lastBind, synced, clock),
                new PrioritizeHandler(cache, placer, clock),
                new PreemptHandler(cache, placer, synced, clock),
                new Binder(client, cache, placer, mayBind, lastBind::decided, clock, metrics),
                waiting);
    }

    void serveOn(VerbServer server) {
        server.serve("filter", Wire.Candidates.class, filter::filter)
                .serve("prioritize", Wire.Candidates.class, prioritize::prioritize)
                .serve("preempt", Wire.Preemption.class, preempt::preempt)
                .serve("bind", Wire.Bind.class, bind::bind)
                .start();
    }
}
