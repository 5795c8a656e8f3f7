package io.numaresources.extender;

import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.Rejections;
import io.numaresources.placement.WaitingPods;
import io.numaresources.serving.LiveLedger;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The verbs that only give an opinion: filter, prioritize and preempt. */
final class Judge {
    static final String NOT_SYNCED = "the NUMA extender is still reading the cluster's state";

    private static final Logger LOG = LoggerFactory.getLogger(Judge.class);

    /** kube-scheduler filters the next pod before it binds the last one, whose node only the bind tells us. */
    private static final Duration LAST_BIND = Duration.ofMillis(100);

    /** No report would wake a pod whose preemption we vetoed, as our filter never saw it. */
    private static final Duration NEXT_REPORT = Duration.ofSeconds(1);

    private final LiveLedger live;
    private final Placer placer;
    private final WaitingPods waiting;
    private final BooleanSupplier synced;
    private final InstantSource clock;
    private String awaitedBind = "";

    Judge(LiveLedger live, Placer placer, WaitingPods waiting, BooleanSupplier synced, InstantSource clock) {
        this.live = live;
        this.placer = placer;
        this.waiting = waiting;
        this.synced = synced;
        this.clock = clock;
    }

    Wire.Filtered filter(Wire.Candidates request) throws InterruptedException {
        if (!synced.getAsBoolean()) {
            return new Wire.Filtered(List.of(), Map.of(), NOT_SYNCED);
        }
        live.await(LAST_BIND, () -> awaitedBind.isEmpty());
        var passed = new ArrayList<String>();
        var rejected = new HashMap<String, Fit.Waits>();
        PodFacts pod = live.read(() -> {
            PodFacts facts = live.ledger().facts(request.pod());
            Instant now = clock.instant();
            for (String node : request.nodes()) {
                switch (placer.fit(facts, node, now)) {
                    case Fit.Fits _ -> passed.add(node);
                    case Fit.Waits waits -> rejected.put(node, waits);
                }
            }
            awaitedBind = !passed.isEmpty() && facts.demand().needsAlignment() ? facts.uid() : "";
            if (passed.isEmpty()) {
                waiting.add(facts, rejected, now);
            } else {
                waiting.remove(facts.name());
            }
            return facts;
        });
        // kube-scheduler shows reasons only when no node is left.
        Map<String, String> reasons = passed.isEmpty() ? Rejections.texts(rejected) : Map.of();
        if (LOG.isDebugEnabled()) {
            LOG.debug("{} fits {} nodes {}", pod.name(), passed.size(), Set.copyOf(reasons.values()));
        }
        return new Wire.Filtered(passed, reasons, "");
    }

    /** Called under the ledger's lock, once the pod's bind has been reserved or refused. */
    void bindDecided(String uid) {
        if (awaitedBind.equals(uid)) {
            awaitedBind = "";
        }
    }

    List<Wire.Score> prioritize(Wire.Candidates request) {
        return live.read(() -> {
            PodFacts pod = live.ledger().facts(request.pod());
            Instant now = clock.instant();
            return request.nodes().stream()
                    .map(node -> new Wire.Score(node, placer.score(pod, node, now)))
                    .toList();
        });
    }

    /** Keeps the nodes where evicting these victims gets the pod admitted. */
    Wire.Approved preempt(Wire.Preemption request) throws InterruptedException {
        var approved = new HashMap<String, Wire.Victims>();
        live.await(NEXT_REPORT, () -> synced.getAsBoolean() && vet(request, approved));
        return new Wire.Approved(approved);
    }

    /** Returns false if no node is approved, but the next report may change that. */
    private boolean vet(Wire.Preemption request, Map<String, Wire.Victims> approved) {
        PodFacts pod = live.ledger().facts(request.pod());
        Instant now = clock.instant();
        boolean passing = false;
        for (var node : request.victims().entrySet()) {
            Set<String> uids =
                    node.getValue().pods().stream().map(Wire.Victim::uid).collect(Collectors.toSet());
            switch (placer.fitAfterEvicting(pod, node.getKey(), uids, now)) {
                case Fit.Fits _ -> approved.put(node.getKey(), node.getValue());
                case Fit.Waits waits -> passing |= waits.kind() == Fit.Waits.Kind.PASSING;
            }
        }
        return !approved.isEmpty() || !passing;
    }
}
