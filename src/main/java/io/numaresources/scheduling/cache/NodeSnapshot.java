package io.numaresources.scheduling.cache;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An immutable copy of all that the cache knew of one node at one moment. Any thread may ask it for verdicts, with no
 * lock. Taking one only copies references; the work on them is done when it is first needed.
 */
public final class NodeSnapshot {
    /**
     * What bears on every node. A snapshot is outdated as soon as the cache has another.
     *
     * @param exporterNamespace only pods there can vouch for a node as its exporter
     * @param groups by the name of their DaemonSet
     * @param lastListed the last time that a pod came from a list; other pods may have come and gone unseen before it
     */
    record ClusterState(
            String exporterNamespace,
            SortedMap<String, ExporterNodeSelector> groups,
            Instant lastListed,
            Interner shared) {}

    private final NodeEntry origin;
    private final ClusterState cluster;
    private final @Nullable NodeSummary node;
    private final ParsedTopology reading;
    private final List<PodInfo> watchedPods;
    private final List<Reservation> reservations;
    private final RejectionBackoff rejections;
    private final Set<String> displaced;
    private final @Nullable String alignedInBoot;
    private final Instant time;
    private volatile @Nullable NodeInfo derived;

    NodeSnapshot(NodeEntry entry, ClusterState cluster, Instant time) {
        this.origin = entry;
        this.cluster = cluster;
        this.time = time;
        node = entry.node;
        reading = entry.reading;
        watchedPods = List.copyOf(entry.pods.values());
        reservations = List.copyOf(entry.reservations);
        rejections = entry.rejections;
        displaced = entry.displaced;
        alignedInBoot = entry.alignedInBoot;
    }

    @SuppressWarnings("ReferenceEquality") // Each change makes a new snapshot or state, so identity tells.
    boolean isLatestUnder(ClusterState present) {
        return origin.snapshot == this && cluster == present;
    }

    /** Whether time alone has changed what it would say. */
    boolean hasAgedAt(Instant now) {
        NodeInfo known = derived;
        return known != null && known.isOutdatedAt(now);
    }

    public Optional<NodeSummary> facts() {
        return Optional.ofNullable(node);
    }

    List<Reservation> reservations() {
        return reservations;
    }

    ParsedTopology reading() {
        return reading;
    }

    /** Empty for a node that does not exist. */
    public Optional<NodeInfo> info() {
        NodeInfo known = derived;
        if (known == null && node != null) {
            try {
                known = new NodeInfo(inputs(node, reading), cluster.shared(), time);
            } catch (RuntimeException e) {
                // A report that parses may still describe an impossible machine, and must affect no other node.
                var malformed = new ParsedTopology.Malformed("it describes no possible machine (" + e + ")");
                known = new NodeInfo(inputs(node, malformed), cluster.shared(), time);
            }
            derived = known;
        }
        return Optional.ofNullable(known);
    }

    /** The node's pods, with those that have a reservation there. A node that does not exist has none. */
    public List<PodInfo> pods() {
        return info().map(known -> known.inputs().pods()).orElse(List.of());
    }

    /** The node, if its verdicts depend on a pod's demand alone, and not on the time or on which pod it is. */
    public Optional<NodeInfo> ifQuiet() {
        return reservations.isEmpty() && !rejections.includeOurs()
                ? info().filter(NodeInfo::isQuiet)
                : Optional.empty();
    }

    /** The verdict on the node as it is. */
    public FilterResult fit(PodInfo pod, Instant now) {
        // A pod whose earlier bind may still succeed does not compete with itself.
        return isBeingBound(pod)
                ? fit(pod, new Projection(pod.uid()::equals, false, List.of()), now)
                : fit(pod, null, now);
    }

    /** The verdict on the node as it would be. */
    public FilterResult fit(PodInfo pod, @Nullable Projection projection, Instant now) {
        NodeInfo info = info().orElse(null);
        if (info == null) {
            return FilterResult.Waits.of(
                    new NodeUnavailable(NodeUnavailable.Kind.CatchingUp, "the node is not known yet"));
        }
        String fault = pod.metadata().policy().fault();
        if (fault != null) {
            boolean placeholder = pod.metadata().policy().equals(ZonePolicy.PLACEHOLDER);
            return new FilterResult.Waits(
                    FilterResult.Waits.Kind.CLOSED,
                    placeholder ? "Placeholder" : "BadAnnotation",
                    placeholder ? "node(s) take no placeholder" : "node(s) cannot read the pod's annotations",
                    () -> fault,
                    1);
        }
        Optional<FilterResult.Waits> backOff = rejections.backOff(pod, cluster.lastListed(), now);
        if (backOff.isPresent()) {
            return backOff.get();
        }
        if (pod.demand().needsAlignment() && hasPodsInUnknownZones(info)) {
            return FilterResult.Waits.inFlight(AdmissionOrders.UNPREDICTABLE);
        }
        return (projection == null ? info : info.under(projection)).fit(pod, now);
    }

    /** Whether a pod that has since ended may have decided the zones of one that is in flight. */
    private boolean hasPodsInUnknownZones(NodeInfo info) {
        // Only a report of ours that is kept current is sure to follow.
        boolean reportFollows = reading instanceof Report && !info.inputs().paused();
        return info.uncovered().stream()
                .anyMatch(other -> displaced.contains(other.uid())
                        || (reportFollows
                                && other.role() != PodInfo.Role.RESERVATION
                                && !other.observed().isAfter(cluster.lastListed())));
    }

    private boolean isBeingBound(PodInfo pod) {
        return !reservations.isEmpty()
                && reservations.stream()
                        .anyMatch(held -> !held.isHold() && held.owner().uid().equals(pod.uid()));
    }

    /** Each pod counts once, as the furthest that it has come. */
    private List<PodInfo> podsWithReservations() {
        Set<String> victims =
                reservations.stream().flatMap(held -> held.victims().stream()).collect(Collectors.toSet());
        var byUid = new HashMap<String, PodInfo>();
        watchedPods.forEach(pod -> byUid.put(pod.uid(), victims.contains(pod.uid()) ? pod.asTerminating() : pod));
        reservations.forEach(held -> byUid.merge(
                held.owner().uid(),
                held.owner(),
                (known, owner) -> held.isHold() && known.stage() != PodInfo.Stage.PENDING ? known : owner));
        return List.copyOf(byUid.values());
    }

    private NodeInputs inputs(NodeSummary facts, ParsedTopology report) {
        List<PodInfo> all = reservations.isEmpty() ? watchedPods : podsWithReservations();
        boolean exporterReady = all.stream()
                .anyMatch(
                        pod -> pod.isServingExporter() && pod.name().namespace().equals(cluster.exporterNamespace()));
        ExporterNodeSelector group = cluster.groups().values().stream()
                .filter(candidate -> candidate.covers(facts))
                .findFirst()
                .orElse(null);
        boolean leftOut =
                group == null && !cluster.groups().isEmpty() && !facts.bootId().equals(alignedInBoot);
        return new NodeInputs(facts, report, group, leftOut, exporterReady, all);
    }
}
