package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.placement.Placer;
import io.numaresources.placement.WaitingPods;
import io.numaresources.serving.LiveLedger;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;

/** The four verbs over one ledger. */
record Verbs(Judge judge, Binder binder, WaitingPods waiting) {

    static Verbs over(
            LiveLedger live,
            ExtenderSettings settings,
            KubernetesClient client,
            BooleanSupplier synced,
            BooleanSupplier leading,
            MeterRegistry metrics) {
        InstantSource clock = InstantSource.system();
        var placer = new Placer(live.ledger(), settings);
        var waiting = new WaitingPods(live.ledger(), placer);
        var judge = new Judge(live, placer, waiting, synced, clock);
        BooleanSupplier mayBind = () -> synced.getAsBoolean() && leading.getAsBoolean();
        return new Verbs(judge, new Binder(client, live, placer, mayBind, judge::bindDecided, clock, metrics), waiting);
    }

    void serveOn(VerbServer server) {
        server.serve("filter", Wire.Candidates.class, judge::filter)
                .serve("prioritize", Wire.Candidates.class, judge::prioritize)
                .serve("preempt", Wire.Preemption.class, judge::preempt)
                .serve("bind", Wire.Bind.class, binder::bind)
                .start();
    }
}
