package io.numaresources.extender;

import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The extender's preempt verb: keeps the nodes where evicting kube-scheduler's victims gets the pod admitted. */
record PreemptHandler(ClusterLedger cache, Placer placer, BooleanSupplier synced, InstantSource clock) {
    /** No report would requeue a pod whose preemption we vetoed, as our filter never saw it. So we wait for the next. */
    private static final Duration NEXT_REPORT = Duration.ofSeconds(1);

    Wire.Approved preempt(Wire.Preemption request) throws InterruptedException {
        var approved = new HashMap<String, Wire.Victims>();
        cache.retryOnChange(NEXT_REPORT, () -> synced.getAsBoolean() && vet(request, approved));
        return new Wire.Approved(approved);
    }

    /** Returns false if no node is approved, but the next report may change that. */
    private boolean vet(Wire.Preemption request, Map<String, Wire.Victims> approved) {
        PodFacts pod = cache.facts(request.pod());
        Instant now = clock.instant();
        boolean mayChange = false;
        for (var node : request.victims().entrySet()) {
            Set<String> uids =
                    node.getValue().pods().stream().map(Wire.Victim::uid).collect(Collectors.toSet());
            switch (placer.fitAfterEvicting(pod, node.getKey(), uids, now)) {
                case Fit.Fits _ -> approved.put(node.getKey(), node.getValue());
                case Fit.Waits waits -> mayChange |= waits.kind() == Fit.Waits.Kind.PASSING;
            }
        }
        return !approved.isEmpty() || !mayChange;
    }
}
