package io.numaresources.placement;

import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that a {@link ClusterLedger} has heard under one node's name. The node itself may not exist. */
final class NodeSlot {
    @Nullable
    NodeFacts node;

    Reading reading = Reading.MISSING;
    final Map<PodName, PodFacts> pods = HashMap.newHashMap(4);
    final Map<String, PodFacts> reserved = new HashMap<>();
    final Refusals refusals = new Refusals();

    /** Null after each change, until it is needed. */
    @Nullable
    NodeLedger derived;

    /** Pods that were in flight beside one that ended unreported, and whose zones that one may have decided. */
    private Set<String> displaced = Set.of();

    boolean isEmpty() {
        return node == null && reading instanceof Reading.Missing && pods.isEmpty() && reserved.isEmpty();
    }

    NodeInputs inputs(NodeFacts facts, Collection<ExporterGroup> groups, String exporterNamespace) {
        var all = new ArrayList<>(reserved.values());
        pods.values().stream().filter(pod -> !reserved.containsKey(pod.uid())).forEach(all::add);
        boolean exporterReady = all.stream()
                .anyMatch(pod -> pod.role() == PodFacts.Role.READY_EXPORTER
                        && pod.isLive()
                        && !pod.terminating()
                        && pod.name().namespace().equals(exporterNamespace));
        ExporterGroup group = groups.stream()
                .filter(candidate -> candidate.covers(facts))
                .findFirst()
                .orElse(null);
        return new NodeInputs(facts, reading, group, exporterReady, all);
    }

    void noteEnd(PodFacts pod, List<PodFacts> inFlight) {
        if (inFlight.contains(pod)) {
            displaced = inFlight.stream().map(PodFacts::uid).collect(Collectors.toSet());
        }
    }

    /** Why the pod must wait because of what has happened here, whatever the node holds now. */
    Optional<Fit.Waits> aftermath(PodFacts pod, NodeLedger ledger, Instant lastListed, Instant now) {
        Optional<Fit.Waits> backOff = refusals.backOff(pod, lastListed, now);
        // Only a report of ours that is kept current is sure to follow.
        boolean reportFollows = reading instanceof Report && !ledger.inputs().paused();
        if (backOff.isEmpty()
                && pod.demand().needsAlignment()
                && ledger.uncovered().stream()
                        .anyMatch(other -> displaced.contains(other.uid())
                                || (reportFollows
                                        && other.role() != PodFacts.Role.RESERVATION
                                        && !other.observed().isAfter(lastListed)))) {
            return Optional.of(Fit.Waits.inFlight(AdmissionOrders.UNPREDICTABLE));
        }
        return backOff;
    }
}
