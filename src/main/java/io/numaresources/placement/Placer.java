package io.numaresources.placement;

import io.numaresources.admission.Parcels;
import io.numaresources.api.ExtenderSettings;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The ledger's verdicts and scores under one scheduler's settings. */
public final class Placer {
    /** In place of a score, for a node that cannot take the pod now. */
    public static final int WAITS = -1;

    private static final Fit.Waits RESTART_RISK = new Fit.Waits(
            Fit.Waits.Kind.CLOSED,
            "RestartRisk",
            "node(s) would have a pod that a kubelet restart kills",
            () -> "a container would hold more CPUs than the node has left, so a kubelet restart would kill it,"
                    + " and restartSafety is Require",
            1);

    private final ClusterLedger ledger;
    private final boolean requireRestartSafety;
    private final Scorer scorer;
    private final Changes changes;
    private final Map<String, QuietNode> quietNodes = new ConcurrentHashMap<>();

    public Placer(ClusterLedger ledger, ExtenderSettings settings) {
        this.ledger = ledger;
        this.requireRestartSafety = settings.requireRestartSafety();
        this.scorer = new Scorer(settings.strategy(), settings.resourceWeights());
        this.changes = ledger.follow();
    }

    public Fit fit(PodFacts pod, String node, Instant now) {
        return fitAfterEvicting(pod, node, Set.of(), now);
    }

    /** The verdict for a bind. By now kube-scheduler must have made the claim for what it leaves to DRA. */
    public Fit fitToBind(PodFacts pod, NodeSnapshot node, Instant now) {
        boolean lacksClaim = node.info()
                .filter(found -> found.extendedResources().leavesToDra(pod.demand()))
                .isPresent();
        return lacksClaim
                ? Fit.Waits.inFlight(
                        "no device plugin offers the pod's extended resource, and its status shows no DRA claim for it")
                : fit(pod, node, Set.of(), now);
    }

    public Fit fitAfterEvicting(PodFacts pod, String node, Set<String> victims, Instant now) {
        return fit(pod, ledger.snapshot(node), victims, now);
    }

    private Fit fit(PodFacts pod, NodeSnapshot node, Set<String> victims, Instant now) {
        Optional<String> elsewhere = ledger.reservedNode(pod)
                .filter(reserved -> node.facts()
                        .filter(facts -> !facts.name().equals(reserved))
                        .isPresent());
        Fit fit = elsewhere.isPresent()
                ? Fit.Waits.reservedOn(elsewhere.get())
                : node.fitAfterEvicting(pod, victims, now);
        return requireRestartSafety && fit instanceof Fit.Fits fits && !fits.restartSafe() ? RESTART_RISK : fit;
    }

    /** For each node in their order, 0 to 10 or {@link #WAITS}. */
    public int[] scores(PodFacts pod, List<String> nodes, Instant now) {
        return standing(pod, nodes, now).scores;
    }

    /** The nodes that can take the pod now. Of many, and with no preference in play, only those that could win. */
    public List<String> candidates(PodFacts pod, List<String> nodes, boolean preferencesApply, Instant now) {
        Standing standing = standing(pod, nodes, now);
        long[] requests = scorer.requests(pod.demand());
        // Pods that ask for nothing that is weighed would never change the list, and all go to the same few nodes.
        boolean weightless = Arrays.stream(requests).allMatch(amount -> amount == 0);
        return preferencesApply || weightless || nodes.size() <= Standing.SHORTLIST
                ? standing.fitting()
                : standing.shortlist(
                        load -> scorer.tieBreak(load, requests), pod.uid().hashCode());
    }

    private Standing standing(PodFacts pod, List<String> nodes, Instant now) {
        changes.take().forEach(quietNodes::remove);
        var parcels = new Parcels(pod.demand());
        boolean reserved = ledger.reservedNode(pod).isPresent();
        var standing = new Standing(nodes);
        for (int i = 0; i < nodes.size(); i++) {
            String node = nodes.get(i);
            QuietNode quiet = reserved ? null : quiet(node, now);
            OptionalInt quick = quiet == null ? OptionalInt.empty() : quiet.glance(parcels, scorer);
            standing.scores[i] = quick.isPresent() ? quick.getAsInt() : score(pod, parcels, node, now);
            standing.loads[i] = quiet != null
                    ? quiet.load
                    : ledger.node(node).map(scorer::load).orElse(null);
        }
        return standing;
    }

    /** Null for a node that needs the full verdict for every pod. */
    private @Nullable QuietNode quiet(String node, Instant now) {
        QuietNode known = quietNodes.get(node);
        if (known != null && ledger.isLatest(known.snapshot)) {
            return known;
        }
        NodeSnapshot snapshot = ledger.snapshot(node);
        return quietNodes.compute(
                node,
                (_, _) -> snapshot.ifQuiet()
                        .map(info -> new QuietNode(snapshot, info, scorer, now))
                        .orElse(null));
    }

    /** From the full verdict. */
    int score(PodFacts pod, Parcels parcels, String node, Instant now) {
        NodeSnapshot snapshot = ledger.snapshot(node);
        return fit(pod, snapshot, Set.of(), now) instanceof Fit.Fits fits
                ? scorer.score(snapshot.info().orElseThrow(), parcels, fits)
                : WAITS;
    }
}
