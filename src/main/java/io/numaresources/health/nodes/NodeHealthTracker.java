package io.numaresources.health.nodes;

import io.numaresources.health.nodes.NodeHealth.State;
import io.numaresources.health.nodes.RestartImpact.Victim;
import io.numaresources.health.nodes.SettingsFindings.Vote;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.NodeInputs;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The health of every node in a cache. An update costs in proportion to the nodes that changed or have a clock running.
 * It is for one thread.
 */
public final class NodeHealthTracker {
    /** A node is in no group for a moment when its group is renamed, and its next exporter takes the report over. */
    private static final Duration LEFT_OVER_AFTER = Duration.ofSeconds(5);

    /** A finding stays the same one when its fix is reworded. */
    private record Symptom(NodeFault fault, String cause) {
        Symptom(Finding finding) {
            this(finding.reason(), finding.cause());
        }
    }

    private final SchedulerCache cache;
    private final ChangedNodes changes;
    private final RestartKills kills;
    private final boolean observesThresholds;
    private final Map<String, NodeHealth> nodes = new TreeMap<>();
    private final Map<String, Vote> votes = new HashMap<>();

    /** When each present finding with a threshold was first seen, by node. */
    private final Map<String, Map<Symptom, Instant>> onsets = new HashMap<>();

    private final Set<String> timed = new HashSet<>();
    private SettingsFindings settings = new SettingsFindings(Map.of());
    private Map<String, List<Victim>> killed = Map.of();

    private NodeHealthTracker(SchedulerCache cache, boolean observesThresholds) {
        this.cache = cache;
        this.changes = cache.follow();
        this.kills = new RestartKills(cache);
        this.observesThresholds = observesThresholds;
    }

    /** For a cache that watches keep current. */
    public static NodeHealthTracker following(SchedulerCache cache) {
        return new NodeHealthTracker(cache, true);
    }

    /** For a single look, which cannot tell for how long a fault has lasted. */
    public static NodeHealthTracker once(SchedulerCache cache) {
        return new NodeHealthTracker(cache, false);
    }

    public RestartKills kills() {
        return kills;
    }

    public ClusterHealth health() {
        return new ClusterHealth(List.copyOf(nodes.values()));
    }

    public Optional<NodeHealth> node(String name) {
        return Optional.ofNullable(nodes.get(name));
    }

    /** The names of our own reports that have had no node or no group for a while. They go before status would tell of them. */
    public List<String> leftOverReports(Instant now) {
        return onsets.entrySet().stream()
                .filter(node -> node.getValue().entrySet().stream()
                        .anyMatch(onset -> onset.getKey().fault() == NodeFault.ReportOrphaned
                                && now.isAfter(onset.getValue().plus(LEFT_OVER_AFTER))))
                .map(Map.Entry::getKey)
                .filter(name -> cache.reading(name) instanceof Report)
                .toList();
    }

    /** Returns the names whose verdicts have changed. */
    public Set<String> update(Instant now) {
        cache.expire(now);
        Set<String> due = changes.take();
        if (recount(due)) {
            due.addAll(votes.keySet());
        }
        due.addAll(timed);
        due.addAll(killed.keySet());
        killed = kills.byNode();
        due.addAll(killed.keySet());

        var changed = new HashSet<String>();
        for (String name : due) {
            timed.remove(name);
            NodeHealth next = judgeAlone(name, now);
            NodeHealth previous = next == null ? nodes.remove(name) : nodes.put(name, next);
            if (!Objects.equals(previous, next)) {
                changed.add(name);
            }
        }
        return changed;
    }

    /** Returns whether some group's usual settings are now different. */
    private boolean recount(Set<String> names) {
        boolean moved = false;
        for (String name : names) {
            Vote vote = vote(name);
            moved |= !Objects.equals(vote, vote == null ? votes.remove(name) : votes.put(name, vote));
        }
        SettingsFindings before = settings;
        settings = moved ? SettingsFindings.among(votes.values()) : before;
        return !settings.equals(before);
    }

    private @Nullable Vote vote(String name) {
        try {
            return cache.node(name)
                    .filter(node -> node.inputs().group() != null)
                    .flatMap(node -> Vote.of(node.inputs().reading()))
                    .orElse(null);
        } catch (RuntimeException _) {
            // The node's verdict meets this too, and tells of it.
            return null;
        }
    }

    /** What one node's objects make us throw must not freeze the verdicts on the others. */
    private @Nullable NodeHealth judgeAlone(String name, Instant now) {
        try {
            return judge(name, now);
        } catch (RuntimeException e) {
            var finding = new Finding(
                    NodeFault.InternalError,
                    "it cannot be judged: " + e,
                    "report this as a bug, with a dump of the node, its pods and its report");
            return idle(name, "", State.Closed, List.of(finding));
        }
    }

    private @Nullable NodeHealth judge(String name, Instant now) {
        NodeInfo node = cache.node(name).orElse(null);
        if (node == null) {
            boolean reported = !(cache.reading(name) instanceof ParsedTopology.Missing);
            List<Finding> shown = shown(name, reported ? List.of(ReportFindings.withoutNode(name)) : List.of(), now);
            return shown.isEmpty() ? null : idle(name, "", State.Orphaned, shown);
        }
        NodeInputs inputs = node.inputs();
        List<Finding> found = new ArrayList<>(ReportFindings.of(node, now));
        if (inputs.group() == null && isClosedAs(NodeUnavailable.Kind.Unmanaged, node, now)) {
            Optional<Finding> rejected =
                    RecentRejections.on(name, cache, List.of(), now).findingWithoutExporter();
            if (rejected.isPresent()) {
                found.add(rejected.get());
                timed.add(name);
            }
            List<Finding> shown = shown(name, found, now);
            boolean orphaned = shown.stream().anyMatch(finding -> finding.reason() == NodeFault.ReportOrphaned);
            return idle(name, inputs.node().uid(), orphaned ? State.Orphaned : State.Unmanaged, shown);
        }
        NodeHealth previous = nodes.get(name);
        if (previous != null && previous.has(NodeFault.TwoExporters) && isAboutToBeOverwritten(inputs)) {
            return previous;
        }
        List<Victim> victims = killed.getOrDefault(name, List.of());
        RecentRejections rejections = RecentRejections.on(name, cache, victims, now);
        rejections.finding().ifPresent(found::add);
        found.addAll(settings.of(inputs.reading()));
        SettingsFindings.ofVersion(inputs.node().kubeletVersion()).ifPresent(found::add);
        List<Finding> shown = shown(name, found, now);
        if (!node.uncovered().isEmpty() || !rejections.pods().isEmpty()) {
            timed.add(name);
        }
        boolean lags = inputs.reading() instanceof Report
                && !inputs.paused()
                && !node.uncovered().isEmpty();
        return new NodeHealth(
                name,
                inputs.node().uid(),
                state(name, shown, now),
                shown,
                node.expected()
                        .filter(state -> state.machine().policy().alignment() != Alignment.NONE)
                        .isPresent(),
                rejections.pods().size(),
                lags ? node.uncovered().getFirst().observed() : null,
                RestartImpact.of(node, victims),
                node.expected().map(StrandedCapacity::on).orElse(StrandedCapacity.NOTHING));
    }

    private static boolean isClosedAs(NodeUnavailable.Kind kind, NodeInfo node, Instant now) {
        return node.unavailable(now)
                .filter(unavailable -> unavailable.kind() == kind)
                .isPresent();
    }

    /** Between two exporters the report changes hands every few seconds, and status should not follow it. */
    private static boolean isAboutToBeOverwritten(NodeInputs inputs) {
        return inputs.reading() instanceof ForeignReport
                && inputs.group() != null
                && inputs.exporterReady()
                && !inputs.paused();
    }

    private static NodeHealth idle(String name, String uid, State state, List<Finding> findings) {
        return new NodeHealth(
                name, uid, state, findings, false, 0, null, RestartImpact.HARMLESS, StrandedCapacity.NOTHING);
    }

    /** Notes when each finding began, and leaves out those that are too young to mean anything. */
    private List<Finding> shown(String name, List<Finding> found, Instant now) {
        Map<Symptom, Instant> before = onsets.getOrDefault(name, Map.of());
        var since = new HashMap<Symptom, Instant>();
        found.stream()
                .filter(finding ->
                        observesThresholds && finding.reason().threshold().isPositive())
                .map(Symptom::new)
                .forEach(symptom -> since.put(symptom, before.getOrDefault(symptom, now)));
        onsets.compute(name, (_, _) -> since.isEmpty() ? null : since);
        if (found.stream().anyMatch(finding -> isYoung(name, finding, now))) {
            timed.add(name);
        }
        var faults = new HashSet<NodeFault>();
        return found.stream()
                .filter(finding -> finding.reason().showsEarly() || !isYoung(name, finding, now))
                .filter(finding -> faults.add(finding.reason()))
                .sorted(Comparator.comparing(Finding::reason))
                .toList();
    }

    private boolean isYoung(String name, Finding finding, Instant now) {
        Instant onset = onsets.getOrDefault(name, Map.of()).get(new Symptom(finding));
        return onset != null && now.isBefore(onset.plus(finding.reason().threshold()));
    }

    private State state(String name, List<Finding> shown, Instant now) {
        List<Finding> closing =
                shown.stream().filter(finding -> finding.reason().closes()).toList();
        if (closing.isEmpty()) {
            return shown.isEmpty() ? State.Ready : State.Warning;
        }
        return closing.stream().allMatch(finding -> isYoung(name, finding, now)) ? State.Pending : State.Closed;
    }
}
