package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.Pod;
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
import java.util.Arrays;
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
        return live.read(() -> filter(request.pod(), request.nodes(), clock.instant()));
    }

    private Wire.Filtered filter(Pod given, List<String> nodes, Instant now) {
        PodFacts pod = live.ledger().facts(given);
        List<String> passed = placer.candidates(pod, nodes, live.preferences().mayApplyTo(given), now);
        awaitedBind = !passed.isEmpty() && pod.demand().needsAlignment() ? pod.uid() : "";
        if (passed.isEmpty()) {
            return turnAway(pod, nodes, now);
        }
        waiting.remove(pod.name());
        LOG.debug("{} may go to {} nodes", pod.name(), passed.size());
        return new Wire.Filtered(passed, Map.of(), "");
    }

    /** kube-scheduler shows reasons only when no node is left. */
    private Wire.Filtered turnAway(PodFacts pod, List<String> nodes, Instant now) {
        Map<String, Fit.Waits> rejected = HashMap.newHashMap(nodes.size());
        for (String node : nodes) {
            if (placer.fit(pod, node, now) instanceof Fit.Waits waits) {
                rejected.put(node, waits);
            }
        }
        waiting.add(pod, rejected, now);
        Map<String, String> reasons = Rejections.texts(rejected);
        if (LOG.isDebugEnabled()) {
            LOG.debug("{} fits no node: {}", pod.name(), Set.copyOf(reasons.values()));
        }
        return new Wire.Filtered(List.of(), reasons, "");
    }

    /** Called under the ledger's lock, once the pod's bind has been reserved or refused. */
    void bindDecided(String uid) {
        if (awaitedBind.equals(uid)) {
            awaitedBind = "";
        }
    }

    /** Only differences count, and kube-scheduler gives 0 to a node that is left out, so the lowest are. */
    List<Wire.Score> prioritize(Wire.Candidates request) {
        List<String> nodes = request.nodes();
        int[] scores = live.read(() -> placer.scores(live.ledger().facts(request.pod()), nodes, clock.instant()));
        int lowest = Math.max(0, Arrays.stream(scores).min().orElse(0));
        var above = new ArrayList<Wire.Score>();
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > lowest) {
                above.add(new Wire.Score(nodes.get(i), scores[i] - lowest));
            }
        }
        return above;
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
