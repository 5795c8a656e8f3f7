package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.health.Fault;
import io.numaresources.health.Finding;
import io.numaresources.health.NodeHealth;
import io.numaresources.placement.Fit;
import io.numaresources.placement.NodeLedger;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Asks the scheduler's own code about one pod and every node. */
final class Explainer {
    /** A search takes hundreds of verdicts, so only the closest nodes get one. */
    static final int MOST_NODES_SEARCHED = 20;

    private static final String RULED_OUT = "RuledOut";

    private record Judged(NodeHealth health, NodeLedger node, Fit fit) {
        /** Fitting nodes, then the closest, and last those that the pod does not want. */
        double rank() {
            return switch (fit) {
                case Fit.Fits fits -> fits.aligned() && fits.restartSafe() && health.aligns() ? -2 : -1;
                case Fit.Waits waits when waits.reason().equals(RULED_OUT) -> 3;
                case Fit.Waits waits when waits.kind() == Fit.Waits.Kind.NO_ROOM -> waits.shortfall();
                case Fit.Waits waits -> waits.reason().equals("RestartRisk") ? 0 : 2;
            };
        }
    }

    private final Snapshot cluster;
    private final Pod pod;
    private final PodFacts facts;

    Explainer(Snapshot cluster, Pod given) {
        this.cluster = cluster;
        // A pod that has a node stays there, and the question is then about another like it.
        boolean bound = given.getSpec().getNodeName() != null;
        pod = new PodBuilder()
                .withNewMetadata()
                .withUid(bound ? null : given.getMetadata().getUid())
                .endMetadata()
                .withNewSpecLike(given.getSpec())
                .withNodeName(null)
                .withSchedulerName(cluster.schedulerName())
                .endSpec()
                .build();
        facts = PodFacts.of(pod);
    }

    List<NodeVerdict> verdicts() {
        var judged = new ArrayList<Judged>();
        for (NodeHealth health : cluster.health().nodes()) {
            cluster.ledger().node(health.name()).ifPresent(node -> judged.add(new Judged(health, node, fit(node))));
        }
        judged.sort(Comparator.comparingDouble(Judged::rank));
        var verdicts = new ArrayList<NodeVerdict>();
        int searched = 0;
        for (Judged each : judged) {
            verdicts.add(
                    switch (each.fit()) {
                        case Fit.Fits fits -> fitting(each, fits);
                        case Fit.Waits waits ->
                            waiting(each, waits, each.rank() <= 1 && searched++ < MOST_NODES_SEARCHED);
                    });
        }
        return verdicts;
    }

    private Fit fit(NodeLedger node) {
        return NodeRules.objection(pod.getSpec(), facts.demand(), node.inputs().node(), cluster.servedByDra())
                .<Fit>map(why -> new Fit.Waits(Fit.Waits.Kind.CLOSED, RULED_OUT, why, () -> why, 1))
                .orElseGet(
                        () -> cluster.placer().fit(facts, node.inputs().node().name(), cluster.now()));
    }

    private static NodeVerdict fitting(Judged judged, Fit.Fits fits) {
        boolean exact = judged.node().inputs().reading() instanceof Report;
        String where = fits.zones().isEmpty()
                ? "in no zone, as it holds nothing exclusively there"
                : (fits.zones().size() == 1 ? "in zone " : "across zones ") + fits.zones();
        // Another exporter's report has no CPU ids, and the model's are made up.
        String cpus = exact && !fits.holding().cpus().isEmpty()
                ? ", on CPUs " + fits.holding().cpus()
                : "";
        var warnings = new ArrayList<String>();
        if (!fits.holding().isEmpty() && !judged.health().aligns()) {
            warnings.add("its topologyManagerPolicy is none, so it is the last choice");
        } else if (!fits.aligned()) {
            warnings.add("on an empty node it would take fewer zones");
        }
        if (!fits.restartSafe()) {
            warnings.add("a kubelet restart would then kill a pod there");
        }
        return new NodeVerdict(
                judged.health().name(),
                true,
                fits.zones().stream().boxed().toList(),
                null,
                where + cpus,
                List.of(),
                null,
                warnings);
    }

    private NodeVerdict waiting(Judged judged, Fit.Waits waits, boolean search) {
        String node = judged.health().name();
        List<SmallestChange.Change> changes = search
                ? SmallestChange.toFit(
                        pod, other -> cluster.placer().fit(PodFacts.of(other), node, cluster.now()) instanceof Fit.Fits)
                : List.of();
        boolean isClosure = judged.node()
                .closure(cluster.now())
                .filter(closure -> closure.kind().name().equals(waits.reason()))
                .isPresent();
        String fix = judged.health().findings().stream()
                .filter(finding -> isClosure && (finding.reason().closes() || finding.reason() == Fault.ReportOrphaned))
                .map(Finding::fix)
                .findFirst()
                .orElse(null);
        return new NodeVerdict(
                node, false, List.of(), waits.reason(), waits.detail().get(), changes, fix, List.of());
    }
}
