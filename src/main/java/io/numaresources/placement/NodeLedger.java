package io.numaresources.placement;

import io.numaresources.admission.Admission;
import io.numaresources.admission.NodeFit;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.admission.Verdict;
import io.numaresources.admission.ZoneRoom;
import io.numaresources.placement.Occupancy.Arrival;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.ForeignReport;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one node can take: its latest report, plus the pods that the report does not cover. It is a function of its
 * inputs alone, so a restart needs no recovery. It is immutable but for a memo of recent verdicts, and any thread may use it.
 */
public final class NodeLedger {
    /** How long a report may fail to cover a bound pod. */
    public static final Duration STALE_AFTER = Duration.ofSeconds(10);

    private static final int REMEMBERED_VERDICTS = 8;

    /** Few nodes are busy at a time, and their verdicts cost the most. */
    private static final int REMEMBERED_WHILE_BUSY = 64;

    private static final String FOREIGN = " (judged conservatively, from another exporter's report)";

    private final NodeInputs inputs;
    private final @Nullable Coverage coverage;
    private final @Nullable Closure closure;
    private final @Nullable NodeState expected;
    private final Map<String, Long> requested = new HashMap<>();
    private final List<PodFacts> nominated;
    private final Map<PodDemand, Fit> verdicts = Collections.synchronizedMap(new IdentityHashMap<>(2));

    private final ExtendedResources extendedResources;
    private final Instant validUntil;
    private volatile @Nullable ZoneRoom room;

    /** The time decides only which pods are young enough to count as about to end. */
    NodeLedger(NodeInputs inputs, SharedValues shared, Instant now) {
        this.inputs = inputs;
        validUntil = inputs.pods().stream()
                .filter(pod -> ShortLivedPods.mayEnd(pod, now))
                .map(ShortLivedPods::trustedFrom)
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        Closure unusable = ReportStanding.unusable(inputs);
        coverage = switch (inputs.reading()) {
            case Report report
            when !report.machine().zones().isEmpty() ->
                OwnCoverage.of(shared.emptyState(report.machine(), inputs.node()), report, inputs, now);
            case ForeignReport report ->
                ForeignCoverage.of(shared.emptyState(report.machine(), inputs.node()), report, inputs);
            case Report _, Reading.Missing _, Reading.Malformed _ -> null;
        };
        closure = unusable != null || coverage == null ? unusable : coverage.closure();
        expected = coverage == null
                ? null
                : after(coverage.occupancy().present(), coverage.occupancy().arrivals());
        extendedResources = ExtendedResources.of(inputs, expected == null ? null : expected.machine());
        inputs.pods().stream().filter(PodFacts::isLive).forEach(pod -> add(requested, pod));
        nominated = inputs.pods().stream()
                .filter(pod -> pod.stage() == Stage.PENDING)
                .toList();
    }

    public NodeInputs inputs() {
        return inputs;
    }

    /** The node once the pods in flight have arrived in the order of their binds; empty without a report. */
    public Optional<NodeState> expected() {
        return Optional.ofNullable(expected);
    }

    boolean isOutdatedAt(Instant now) {
        return !now.isBefore(validUntil);
    }

    ExtendedResources extendedResources() {
        return extendedResources;
    }

    /** Whether the counts by zone tell all that bears on this pod. */
    boolean countsSuffice(PodDemand demand) {
        return !extendedResources.leavesToDra(demand)
                && extendedResources.closure(demand).isEmpty()
                && (coverage == null
                        || coverage.occupancy().mayEnd().isEmpty()
                        || AdmissionOrders.hasOneChoice(coverage.occupancy().empty(), demand));
    }

    /** The expected state as counts by zone; null without a report. */
    @Nullable
    ZoneRoom room() {
        if (room == null && expected != null) {
            room = new ZoneRoom(expected);
        }
        return room;
    }

    /** What its live pods request, in the units of {@link PodDemand#requests()}. */
    public Map<String, Long> requested() {
        return Map.copyOf(requested);
    }

    /** Live pods that should hold something and that the report does not show, oldest first. */
    public List<PodFacts> uncovered() {
        return coverage == null ? List.of() : coverage.uncovered();
    }

    /** No pod is nominated to it or on its way there, and nothing that it holds is about to go. */
    boolean isQuiet() {
        return nominated.isEmpty()
                && uncovered().isEmpty()
                && (coverage == null
                        || (coverage.occupancy().changes().isEmpty()
                                && coverage.occupancy().alternatives().isEmpty()));
    }

    /** Why the node cannot be judged, if it cannot. */
    public Optional<Closure> closure(Instant now) {
        if (closure != null && closure.kind() != Closure.Kind.CatchingUp) {
            return Optional.of(closure);
        }
        // Other exporters report once a minute, and their fingerprint tells what a report covers.
        if (inputs.reading() instanceof Report && !inputs.paused()) {
            for (PodFacts pod : uncovered()) {
                if (pod.role() != PodFacts.Role.RESERVATION
                        && now.isAfter(pod.observed().plus(STALE_AFTER))) {
                    return Optional.of(new Closure(Closure.Kind.Stale, "its report does not show " + pod.name()));
                }
            }
        }
        return Optional.ofNullable(closure);
    }

    public Fit fit(PodFacts pod, Instant now) {
        Optional<Closure> closed = closure(now)
                .filter(found -> holdsBack(found, pod.demand()))
                .or(() -> extendedResources.closure(pod.demand()));
        if (closed.isPresent()) {
            return Fit.Waits.of(closed.get());
        }
        if (!nominated.isEmpty()) {
            // As in kube-scheduler, a nomination reserves room against pods of no higher priority.
            return judge(
                    pod.demand(),
                    nominated.stream()
                            .filter(other -> other.priority() >= pod.priority()
                                    && !other.uid().equals(pod.uid()))
                            .toList());
        }
        Fit fit = verdicts.get(pod.demand());
        if (fit == null) {
            fit = judge(pod.demand(), List.of());
            if (verdicts.size() >= (isQuiet() ? REMEMBERED_VERDICTS : REMEMBERED_WHILE_BUSY)) {
                verdicts.clear();
            }
            verdicts.put(pod.demand(), fit);
        }
        return fit;
    }

    private boolean holdsBack(Closure found, PodDemand demand) {
        return switch (found.kind()) {
            case Unmanaged, Disagrees -> demand.needsAlignment();
            default -> true;
        };
    }

    private Fit judge(PodDemand asked, List<PodFacts> ahead) {
        PodDemand demand =
                extendedResources.leavesToDra(asked) ? asked.servedByDra(extendedResources.leftToDra()) : asked;
        Fit fit = Fit.Fits.ANYWHERE;
        if (coverage != null && expected != null && (demand.podLevel() != null || demand.holdsOn(expected.machine()))) {
            List<Arrival> more = ahead.stream()
                    .map(other -> new Arrival(other.demand(), false))
                    .toList();
            Occupancy occupancy = coverage.occupancy().plus(more);
            fit = align(demand, occupancy, after(expected, more));
            for (Occupancy other : occupancy.variants()) {
                if (fit instanceof Fit.Fits
                        && align(demand, other, after(other.present(), other.arrivals())) instanceof Fit.Waits waits) {
                    fit = waits;
                }
            }
        }
        if (fit instanceof Fit.Waits waits && waits.kind() == Fit.Waits.Kind.NO_ROOM) {
            return fit;
        }
        Map<String, Long> all = ahead.isEmpty() ? requested : new HashMap<>(requested);
        ahead.forEach(other -> add(all, other));
        Optional<Verdict.Refused> tooBig = NodeFit.check(inputs.node().allocatable(), all, demand);
        return tooBig.isPresent() ? Fit.Waits.of(tooBig.get(), "") : fit;
    }

    private Fit align(PodDemand demand, Occupancy occupancy, NodeState state) {
        return switch (Admission.admit(state, demand)) {
            case Verdict.Refused refused ->
                Fit.Waits.of(refused, inputs.reading() instanceof ForeignReport ? FOREIGN : "");
            case Verdict.Admitted admitted -> {
                Optional<String> hazard = demand.holdsOn(state.machine())
                        ? AdmissionOrders.hazard(occupancy, demand, admitted.aligned())
                        : Optional.empty();
                yield hazard.isPresent()
                        ? Fit.Waits.inFlight(hazard.get())
                        : new Fit.Fits(
                                admitted.zones(),
                                admitted.running(),
                                admitted.aligned(),
                                RestartSurvival.allSurvive(inputs, state, demand, admitted.running()));
            }
        };
    }

    /** The live pods that a restart of the kubelet would kill. */
    public List<PodFacts> killedByRestart() {
        return expected == null ? List.of() : RestartSurvival.killed(inputs, expected);
    }

    private static NodeState after(NodeState start, List<Arrival> arrivals) {
        NodeState state = start;
        for (Arrival arrival : arrivals) {
            if (Admission.admit(state, arrival.demand()) instanceof Verdict.Admitted admitted) {
                state = state.plus(admitted.starting());
            }
        }
        return state;
    }

    private static void add(Map<String, Long> total, PodFacts pod) {
        pod.demand()
                .requests()
                .forEach((resource, amount) ->
                        total.merge(resource, amount, (sum, more) -> sum + Math.min(more, Long.MAX_VALUE - sum)));
    }
}
