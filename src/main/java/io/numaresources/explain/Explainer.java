package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.health.nodes.Finding;
import io.numaresources.health.nodes.NodeFault;
import io.numaresources.health.nodes.NodeHealth;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.ContainerZones;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.whatif.MoveSearch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The evaluation of one pod on every node, by the scheduler's own code. */
final class Explainer {
    /** A search takes hundreds of verdicts, so only the closest nodes get one. */
    static final int MOST_NODES_SEARCHED = 20;

    private static final String RULED_OUT = "RuledOut";
    private static final String JOIN_A_GROUP = "add the node to a node group of NUMAResourcesOperator";

    private record Judged(NodeHealth health, NodeInfo node, FilterResult fit) {
        /** Fitting nodes, then the closest, and last those that the pod does not want. */
        double rank() {
            return switch (fit) {
                case FilterResult.Fits fits -> fits.aligned() && fits.restartSafe() && health.aligns() ? -2 : -1;
                case FilterResult.Waits waits when waits.reason().equals(RULED_OUT) -> 3;
                case FilterResult.Waits waits when waits.lacksRoom() -> waits.shortfall();
                case FilterResult.Waits waits -> waits.reason().equals("RestartRisk") ? 0 : 2;
            };
        }
    }

    private final ClusterSnapshot cluster;
    private final Pod pod;
    private final PodInfo facts;
    private final boolean namesCpus;
    private final List<Judged> judged = new ArrayList<>();

    Explainer(ClusterSnapshot cluster, Pod given, boolean namesCpus) {
        this.cluster = cluster;
        this.namesCpus = namesCpus;
        // A pod that has a node stays there, and the question is then about another like it.
        boolean bound = given.getSpec().getNodeName() != null;
        pod = new PodBuilder()
                .withNewMetadataLike(given.getMetadata())
                .withUid(bound ? null : given.getMetadata().getUid())
                .endMetadata()
                .withNewSpecLike(given.getSpec())
                .withNodeName(null)
                .withSchedulerName(cluster.schedulerName())
                .endSpec()
                .build();
        if (PodInfo.of(given).metadata().policy().fault() != null) {
            // That is told apart, and the nodes are judged as they would be without it.
            pod.getMetadata().setAnnotations(Map.of());
        }
        facts = PodInfo.of(pod);
        Function<NodeSummary, Optional<String>> objections = cluster.facts().objectionsTo(Applicant.of(pod, facts));
        for (NodeHealth health : cluster.health().nodes()) {
            cluster.cache()
                    .node(health.name())
                    .ifPresent(node -> judged.add(new Judged(
                            health,
                            node,
                            objections
                                    .apply(node.inputs().node())
                                    .<FilterResult>map(why -> FilterResult.Waits.everywhere(RULED_OUT, why))
                                    .orElseGet(() -> cluster.evaluator().fit(facts, health.name(), cluster.now())))));
        }
        judged.sort(Comparator.comparingDouble(Judged::rank));
    }

    Optional<MoveSearch.Advice> movesToFit() {
        return MoveSearch.toFit(
                cluster.facts(),
                Applicant.of(pod, facts),
                judged.stream()
                        .filter(each -> each.fit().lacksRoom())
                        .map(each -> each.health().name())
                        .toList());
    }

    List<NodeVerdict> verdicts() {
        var verdicts = new ArrayList<NodeVerdict>();
        int searched = 0;
        for (Judged each : judged) {
            verdicts.add(
                    switch (each.fit()) {
                        case FilterResult.Fits fits -> fitting(each, fits);
                        case FilterResult.Waits waits ->
                            waiting(each, waits, each.rank() <= 1 && searched++ < MOST_NODES_SEARCHED);
                    });
        }
        return verdicts;
    }

    private NodeVerdict fitting(Judged judged, FilterResult.Fits fits) {
        boolean exact = judged.node().inputs().reading() instanceof Report;
        String where = fits.zones().isEmpty()
                ? "in no zone, as it holds nothing exclusively there"
                : (fits.zones().size() == 1 ? "in zone " : "across zones ") + fits.zones();
        // Another exporter's report has no CPU ids, and the model's are made up.
        String cpus = namesCpus && exact && !fits.allocation().cpus().isEmpty()
                ? ", on CPUs " + fits.allocation().cpus()
                : "";
        var warnings = new ArrayList<String>();
        if (!fits.allocation().isEmpty() && !judged.health().aligns()) {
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
                where
                        + (fits.zones().size() > 1
                                ? PodAllocation.byContainer(ContainerZones.expected(facts, judged.node()))
                                : "")
                        + cpus,
                List.of(),
                null,
                warnings);
    }

    private NodeVerdict waiting(Judged judged, FilterResult.Waits waits, boolean search) {
        String node = judged.health().name();
        List<SmallestChange.Change> changes = search
                ? SmallestChange.toFit(
                        pod,
                        mayRaiseTo(judged.node(), facts),
                        other -> cluster.evaluator().fit(PodInfo.of(other), node, cluster.now())
                                instanceof FilterResult.Fits)
                : List.of();
        Optional<NodeUnavailable.Kind> closedAs = judged.node()
                .unavailable(cluster.now())
                .map(NodeUnavailable::kind)
                .filter(kind -> kind.name().equals(waits.reason()));
        Optional<Finding> fault = closedAs.flatMap(_ -> judged.health().findings().stream()
                .filter(finding -> finding.reason().closes() || finding.reason() == NodeFault.ReportOrphaned)
                .findFirst());
        // The scheduler's own message may hold the fix too, while a fault keeps it apart from the cause.
        String message = fault.map(Finding::cause).orElseGet(waits.detail());
        // Being in no node group is no fault, so it has no finding.
        String fix = fault.map(Finding::fix)
                .or(() ->
                        closedAs.filter(NodeUnavailable.Kind.Unmanaged::equals).map(_ -> JOIN_A_GROUP))
                .orElse(null);
        return new NodeVerdict(node, false, List.of(), waits.reason(), message, changes, fix, List.of());
    }

    /** Asking for more helps only where it makes a pod wide enough for several zones, or too large for a forbidden one. */
    private static Map<String, Long> mayRaiseTo(NodeInfo node, PodInfo pod) {
        boolean oneZone = node.expected().stream()
                .allMatch(state -> state.machine().policy().alignment() == KubeletPolicy.Alignment.SINGLE_NUMA_NODE);
        return oneZone && !node.repels(pod)
                ? Map.of()
                : NodeResourcesFit.left(node.inputs().node().allocatable(), node.requested());
    }
}
