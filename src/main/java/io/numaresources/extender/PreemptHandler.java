package io.numaresources.extender;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The extender's preempt verb: keeps the nodes where evicting kube-scheduler's victims gets the pod admitted. */
record PreemptHandler(SchedulerCache cache, NodeEvaluator evaluator, BooleanSupplier synced, InstantSource clock) {
    /** No report would requeue a pod whose preemption we vetoed, as our filter never saw it. So we wait for the next. */
    private static final Duration NEXT_REPORT = Duration.ofSeconds(1);

    ExtenderApi.Approved preempt(ExtenderApi.Preemption request) throws InterruptedException {
        var approved = new HashMap<String, ExtenderApi.Victims>();
        cache.notifier().retryOnChange(NEXT_REPORT, () -> synced.getAsBoolean() && vet(request, approved));
        return new ExtenderApi.Approved(approved);
    }

    /** Returns false if no node is approved, but the next report may change that. */
    private boolean vet(ExtenderApi.Preemption request, Map<String, ExtenderApi.Victims> approved) {
        PodInfo pod = cache.facts(request.pod());
        Instant now = clock.instant();
        boolean mayChange = false;
        for (var node : request.victims().entrySet()) {
            Set<String> uids =
                    node.getValue().pods().stream().map(ExtenderApi.Victim::uid).collect(Collectors.toSet());
            switch (evaluator.fitAfterEvicting(pod, node.getKey(), uids, now)) {
                case FilterResult.Fits _ -> approved.put(node.getKey(), node.getValue());
                case FilterResult.Waits waits -> mayChange |= waits.kind() == FilterResult.Waits.Kind.TRANSIENT;
            }
        }
        return !approved.isEmpty() || !mayChange;
    }
}
