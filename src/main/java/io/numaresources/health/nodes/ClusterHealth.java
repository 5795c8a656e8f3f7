package io.numaresources.health.nodes;

import io.numaresources.api.TopologyStatus;
import io.numaresources.health.nodes.NodeHealth.State;
import io.numaresources.health.nodes.RestartImpact.Victim;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The verdicts on all nodes at one moment, in the order of their names, and what they add up to. */
public record ClusterHealth(List<NodeHealth> nodes) {
    static final int MOST_NODES_LISTED = 10;
    static final int MOST_FAULTS_OF_A_NODE = 5;
    static final int MOST_RISKS_LISTED = 50;
    static final int MOST_KILLS_LISTED = 10;

    private static final Comparator<NodeHealth> WORST_FIRST = Comparator.comparing(NodeHealth::state)
            .thenComparing(node -> node.findings().getFirst().reason())
            .thenComparing(NodeHealth::name);

    public long count(State state) {
        return nodes.stream().filter(node -> node.state() == state).count();
    }

    public long shouldReport() {
        return nodes.stream().filter(node -> node.state().shouldReport()).count();
    }

    /** How many nodes have each fault that occurs, worst first. */
    public Map<NodeFault, Long> faults() {
        var counts = new EnumMap<NodeFault, Long>(NodeFault.class);
        nodes.forEach(node -> node.findings().forEach(finding -> counts.merge(finding.reason(), 1L, Long::sum)));
        return counts;
    }

    public List<Victim> atRestartRisk() {
        return victims(RestartImpact::atRisk);
    }

    public List<Victim> killedByRestart() {
        return victims(RestartImpact::killed);
    }

    public long rejections() {
        return nodes.stream().mapToLong(NodeHealth::rejections).sum();
    }

    public long stranded(Predicate<String> resource) {
        return nodes.stream()
                .flatMap(node -> node.stranded().amounts().entrySet().stream())
                .filter(amount -> resource.test(amount.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
    }

    /** The longest that a report has now failed to cover a pod. An idle node writes nothing, so age would not do. */
    public Duration reportLag(Instant now) {
        return nodes.stream()
                .map(NodeHealth::uncoveredSince)
                .filter(Objects::nonNull)
                .map(since -> Duration.between(since, now))
                .filter(Duration::isPositive)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** One node for each fault first, so that a thousand nodes with one fault do not hide another. */
    List<NodeHealth> worst() {
        List<NodeHealth> faulty = nodes.stream()
                .filter(node -> !node.findings().isEmpty())
                .sorted(WORST_FIRST)
                .toList();
        Set<NodeFault> seen = EnumSet.noneOf(NodeFault.class);
        var chosen = new LinkedHashSet<NodeHealth>();
        for (NodeHealth node : faulty) {
            if (seen.addAll(node.findings().stream().map(Finding::reason).toList())) {
                chosen.add(node);
            }
        }
        faulty.stream().limit(MOST_NODES_LISTED).forEach(chosen::add);
        return chosen.stream().limit(MOST_NODES_LISTED).sorted(WORST_FIRST).toList();
    }

    public TopologyStatus status() {
        List<Victim> atRisk = atRestartRisk();
        return new TopologyStatus(
                shouldReport(),
                count(State.Ready),
                count(State.Warning),
                count(State.Pending),
                count(State.Closed),
                count(State.Unmanaged),
                count(State.Orphaned),
                faults().entrySet().stream()
                        .map(count ->
                                new TopologyStatus.FaultCount(count.getKey().name(), count.getValue()))
                        .toList(),
                worst().stream().map(ClusterHealth::listed).toList(),
                (long) atRisk.size(),
                listed(atRisk, MOST_RISKS_LISTED),
                listed(killedByRestart(), MOST_KILLS_LISTED));
    }

    private List<Victim> victims(Function<RestartImpact, List<Victim>> which) {
        return nodes.stream()
                .flatMap(node -> which.apply(node.restart()).stream())
                .sorted(Victim.BY_NAME)
                .toList();
    }

    private static TopologyStatus.Node listed(NodeHealth node) {
        return new TopologyStatus.Node(
                node.name(),
                node.state().name(),
                node.findings().stream()
                        .limit(MOST_FAULTS_OF_A_NODE)
                        .map(finding ->
                                new TopologyStatus.Fault(finding.reason().name(), finding.cause(), finding.fix()))
                        .toList());
    }

    private static List<TopologyStatus.Pod> listed(List<Victim> victims, int most) {
        return victims.stream()
                .limit(most)
                .map(victim -> new TopologyStatus.Pod(
                        victim.pod().namespace(), victim.pod().name(), victim.node(), (long) victim.cpus()))
                .toList();
    }
}
