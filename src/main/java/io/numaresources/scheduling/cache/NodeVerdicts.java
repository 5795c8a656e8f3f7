package io.numaresources.scheduling.cache;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import io.numaresources.scheduling.inflight.Occupancy;
import io.numaresources.scheduling.inflight.Occupancy.Arrival;
import io.numaresources.scheduling.inflight.ReportCoverage;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verdicts on pods for one {@link NodeInfo}. It remembers the recent ones by demand, and any thread may use it. */
final class NodeVerdicts {
    private static final int REMEMBERED_VERDICTS = 8;

    /** Few nodes are busy at a time, and their verdicts cost the most. */
    private static final int REMEMBERED_WHILE_BUSY = 64;

    private static final String FOREIGN = " (judged conservatively, from another exporter's report)";

    private final NodeInfo node;
    private final @Nullable ReportCoverage coverage;
    private final @Nullable NodeState expected;
    private final Map<PodDemand, FilterResult> remembered = Collections.synchronizedMap(new IdentityHashMap<>(2));

    /** A node without a report has no {@code coverage} and no {@code expected} state. */
    NodeVerdicts(NodeInfo node, @Nullable ReportCoverage coverage, @Nullable NodeState expected) {
        this.node = node;
        this.coverage = coverage;
        this.expected = expected;
    }

    FilterResult fit(PodInfo pod, Instant now) {
        Optional<NodeUnavailable> closed = node.unavailable(now)
                .filter(found -> holdsBack(found, pod.demand(), now))
                .or(() -> node.extendedResources().unavailable(pod.demand()));
        if (closed.isPresent()) {
            return FilterResult.Waits.of(closed.get());
        }
        FilterResult fit = remembered.get(pod.demand());
        if (fit == null) {
            fit = judge(pod.demand(), List.of());
            if (remembered.size() >= (node.isQuiet() ? REMEMBERED_VERDICTS : REMEMBERED_WHILE_BUSY)) {
                remembered.clear();
            }
            remembered.put(pod.demand(), fit);
        }
        fit = withAnnotations(fit, pod, List.of());
        return !node.nominated().isEmpty() && fit instanceof FilterResult.Fits fits
                ? ReservedRoom.check(node, pod, fits)
                : fit;
    }

    /** The verdict on the pod if these others are bound first. */
    FilterResult judge(PodInfo pod, List<PodInfo> ahead) {
        return withAnnotations(judge(pod.demand(), ahead), pod, ahead);
    }

    private FilterResult withAnnotations(FilterResult fit, PodInfo pod, List<PodInfo> ahead) {
        if (!(fit instanceof FilterResult.Fits)
                || (!node.hasZonePolicies() && pod.metadata().policy().asksNothing())) {
            return fit;
        }
        var topology = pod.metadata().policy().topology();
        return annotations(Stream.concat(ahead.stream(), Stream.of(pod)).toList())
                .map(check -> check.objection().map(FilterResult.class::cast).orElse(fit))
                .orElse(
                        topology == KubeletPolicy.Alignment.NONE
                                ? fit
                                : FilterResult.Waits.misaligned(topology.text(), "the node reports no zones"));
    }

    /** Empty without a report. */
    Optional<ZoneAnnotations> annotations(List<PodInfo> coming) {
        return Optional.ofNullable(coverage).map(known -> new ZoneAnnotations(node, known.occupancy(), coming));
    }

    private boolean holdsBack(NodeUnavailable found, PodDemand demand, Instant now) {
        return switch (found.kind()) {
            case Unmanaged -> !UnmanagedNodes.takes(node.inputs(), demand, now);
            case Disagrees -> demand.needsAlignment();
            default -> true;
        };
    }

    private FilterResult judge(PodDemand asked, List<PodInfo> ahead) {
        PodDemand demand = node.extendedResources().leavesToDra(asked)
                ? asked.servedByDra(node.extendedResources().leftToDra())
                : asked;
        FilterResult fit = FilterResult.Fits.ANYWHERE;
        if (coverage != null && expected != null && (demand.podLevel() != null || demand.holdsOn(expected.machine()))) {
            List<Arrival> more = ahead.stream()
                    .map(other -> new Arrival(other.demand(), false))
                    .toList();
            Occupancy occupancy = coverage.occupancy().plus(more);
            fit = align(demand, occupancy, NodeInfo.after(expected, more));
            for (Occupancy other : occupancy.variants()) {
                if (fit instanceof FilterResult.Fits
                        && align(demand, other, NodeInfo.after(other.present(), other.arrivals()))
                                instanceof FilterResult.Waits waits) {
                    fit = waits;
                }
            }
        }
        if (fit.lacksRoom()) {
            return fit;
        }
        Map<String, Long> all = ahead.isEmpty() ? node.requested() : new HashMap<>(node.requested());
        ahead.forEach(other -> Quantities.addTo(all, other.demand().requests()));
        Optional<Verdict.Rejected> tooBig =
                NodeResourcesFit.check(node.inputs().node().allocatable(), all, demand);
        return tooBig.isPresent() ? FilterResult.Waits.of(tooBig.get(), "") : fit;
    }

    private FilterResult align(PodDemand demand, Occupancy occupancy, NodeState state) {
        return switch (Admission.admit(state, demand)) {
            case Verdict.Rejected rejected ->
                FilterResult.Waits.of(rejected, node.inputs().reading() instanceof ForeignReport ? FOREIGN : "");
            case Verdict.Admitted admitted -> {
                Optional<String> hazard = demand.holdsOn(state.machine())
                        ? AdmissionOrders.hazard(occupancy, new Arrival(demand, false), admitted.aligned())
                        : Optional.empty();
                yield hazard.isPresent()
                        ? FilterResult.Waits.inFlight(hazard.get())
                        : new FilterResult.Fits(
                                admitted.zones(),
                                admitted.running(),
                                admitted.aligned(),
                                RestartSurvival.allSurvive(node.inputs(), state, demand, admitted.running()));
            }
        };
    }
}
