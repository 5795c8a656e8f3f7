package io.numaresources.placement;

import io.numaresources.admission.Parcels;
import io.numaresources.api.ExtenderSettings;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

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
    private final ScoreTable table;

    public Placer(ClusterLedger ledger, ExtenderSettings settings) {
        this.ledger = ledger;
        this.requireRestartSafety = settings.requireRestartSafety();
        this.scorer = new Scorer(settings.strategy(), settings.resourceWeights());
        this.table = new ScoreTable(ledger, scorer);
    }

    public Fit fit(PodFacts pod, String node, Instant now) {
        return fitAfterEvicting(pod, node, Set.of(), now);
    }

    /** The verdict for a bind. By now kube-scheduler must have made the claim for what it leaves to DRA. */
    public Fit fitToBind(PodFacts pod, String node, Instant now) {
        boolean lacksClaim = ledger.node(node)
                .filter(found -> found.extendedResources().leavesToDra(pod.demand()))
                .isPresent();
        return lacksClaim
                ? Fit.Waits.inFlight(
                        "no device plugin offers the pod's extended resource, and its status shows no DRA claim for it")
                : fit(pod, node, now);
    }

    public Fit fitAfterEvicting(PodFacts pod, String node, Set<String> victims, Instant now) {
        Fit fit = ledger.fitAfterEvicting(pod, node, victims, now);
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
        var parcels = new Parcels(pod.demand());
        if (ledger.reservedNode(pod).isPresent()) {
            // The table remembers scores by demand, and these are for this pod alone.
            var standing = new Standing(nodes);
            for (int i = 0; i < nodes.size(); i++) {
                standing.scores[i] = score(pod, parcels, nodes.get(i), now);
                standing.loads[i] = ledger.node(nodes.get(i)).map(scorer::load).orElse(null);
            }
            return standing;
        }
        return table.standing(parcels, nodes, now, node -> score(pod, parcels, node, now));
    }

    /** From the full verdict. */
    int score(PodFacts pod, Parcels parcels, String node, Instant now) {
        return fit(pod, node, now) instanceof Fit.Fits fits
                ? ledger.node(node)
                        .map(found -> scorer.score(found, parcels, fits))
                        .orElse(0)
                : WAITS;
    }
}
