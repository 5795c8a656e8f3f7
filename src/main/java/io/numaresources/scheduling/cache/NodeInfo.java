package io.numaresources.scheduling.cache;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import io.numaresources.scheduling.inflight.ForeignReportMatcher;
import io.numaresources.scheduling.inflight.Occupancy.Arrival;
import io.numaresources.scheduling.inflight.OwnReportMatcher;
import io.numaresources.scheduling.inflight.ReportCoverage;
import io.numaresources.scheduling.inflight.ShortLivedPods;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's view of one node: its latest report, plus the pods that the report does not cover. It is a function
 * of its inputs alone, so a restart needs no recovery. It is immutable but for what it and its {@link NodeVerdicts}
 * remember, and any thread may use it.
 */
public final class NodeInfo {
    /** How long a report may fail to cover a bound pod. */
    public static final Duration STALE_AFTER = Duration.ofSeconds(10);

    private final NodeInputs inputs;
    private final Interner shared;
    private final Instant time;
    private final @Nullable ReportCoverage coverage;
    private final @Nullable NodeUnavailable unavailable;
    private final @Nullable NodeState expected;
    private final Map<String, Long> requested;
    private final List<PodInfo> nominated;

    private final ExtendedResources extendedResources;
    private final Instant validUntil;
    private final int lowestPriority;
    private final boolean losingPods;
    private final List<PodInfo> withZonePolicy;
    private final NodeVerdicts verdicts;
    private volatile @Nullable ZoneCapacity room;
    private volatile @Nullable NodeInfo settled;

    /** The time decides only which pods are young enough to count as about to end, and whether the node has just joined. */
    NodeInfo(NodeInputs inputs, Interner shared, Instant now) {
        this(inputs, shared, now, false);
    }

    private NodeInfo(NodeInputs inputs, Interner shared, Instant now, boolean settle) {
        this.inputs = inputs;
        this.shared = shared;
        time = now;
        validUntil = Stream.concat(
                        inputs.pods().stream()
                                .filter(pod -> ShortLivedPods.mayEnd(pod, now))
                                .map(ShortLivedPods::trustedFrom),
                        Stream.of(UnmanagedNodes.leftOutFrom(inputs)).filter(now::isBefore))
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        NodeUnavailable unusable = ReportValidity.unusable(inputs);
        ReportCoverage matched = switch (inputs.reading()) {
            case Report report
            when !report.machine().zones().isEmpty() ->
                OwnReportMatcher.of(shared.emptyState(report.machine(), inputs.node()), report, inputs, now);
            case ForeignReport report ->
                ForeignReportMatcher.of(shared.emptyState(report.machine(), inputs.node()), report, inputs);
            case Report _, ParsedTopology.Missing _, ParsedTopology.Malformed _ -> null;
        };
        coverage = settle && matched != null
                ? new ReportCoverage(matched.occupancy().settled(), matched.uncovered(), matched.unavailable())
                : matched;
        unavailable = unusable != null || coverage == null ? unusable : coverage.unavailable();
        expected = coverage == null
                ? null
                : after(coverage.occupancy().present(), coverage.occupancy().arrivals());
        extendedResources = ExtendedResources.of(inputs, expected == null ? null : expected.machine());
        var sums = new HashMap<String, Long>();
        inputs.pods().stream()
                .filter(PodInfo::isLive)
                .forEach(pod -> Quantities.addTo(sums, pod.demand().requests()));
        requested = Map.copyOf(sums);
        lowestPriority = inputs.pods().stream()
                .filter(PodInfo::isLive)
                .mapToInt(PodInfo::priority)
                .min()
                .orElse(Integer.MAX_VALUE);
        losingPods = (coverage != null && !coverage.occupancy().changes().isEmpty())
                || inputs.pods().stream().anyMatch(PodInfo::isEnding);
        withZonePolicy = inputs.pods().stream()
                .filter(pod -> pod.stage() != Stage.FINISHED
                        && !pod.metadata().policy().asksNothing())
                .toList();
        nominated = inputs.pods().stream()
                .filter(pod -> pod.stage() == Stage.PENDING)
                .toList();
        verdicts = new NodeVerdicts(this, coverage, expected);
    }

    public NodeInputs inputs() {
        return inputs;
    }

    /** The node once the pods in flight have arrived in the order of their binds; empty without a report. */
    public Optional<NodeState> expected() {
        return Optional.ofNullable(expected);
    }

    NodeInfo under(Projection projection) {
        return new NodeInfo(inputs.with(projection.podsOf(inputs, time)), shared, time, projection.settled());
    }

    /** The node once all that is on its way out has gone. */
    public NodeInfo settled() {
        NodeInfo known = settled;
        if (known == null) {
            known = isLosingPods() ? under(Projection.SETTLED) : this;
            settled = known;
        }
        return known;
    }

    /** Whether something that it holds is on its way out. */
    public boolean isLosingPods() {
        return losingPods;
    }

    /** Of the pods that take room on it. */
    public int lowestPriority() {
        return lowestPriority;
    }

    /** The pending pods for which room is kept. */
    public List<PodInfo> nominated() {
        return nominated;
    }

    boolean isOutdatedAt(Instant now) {
        return !now.isBefore(validUntil);
    }

    public ExtendedResources extendedResources() {
        return extendedResources;
    }

    /** Whether the counts by zone tell all that bears on this pod. */
    public boolean countsSuffice(PodDemand demand) {
        return !extendedResources.leavesToDra(demand)
                && extendedResources.unavailable(demand).isEmpty()
                && (coverage == null
                        || coverage.occupancy().mayEnd().isEmpty()
                        || AdmissionOrders.hasOneChoice(coverage.occupancy().empty(), demand));
    }

    /** The expected state as counts by zone; null without a report. */
    public @Nullable ZoneCapacity room() {
        if (room == null && expected != null) {
            room = new ZoneCapacity(expected);
        }
        return room;
    }

    /** What its live pods request, in the units of {@link PodDemand#requests()}. */
    public Map<String, Long> requested() {
        return requested;
    }

    /** Live pods that should hold something and that the report does not show, oldest first. */
    public List<PodInfo> uncovered() {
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
    public Optional<NodeUnavailable> unavailable(Instant now) {
        if (unavailable != null && unavailable.kind() != NodeUnavailable.Kind.CatchingUp) {
            return Optional.of(unavailable);
        }
        // Other exporters report once a minute, and their fingerprint tells what a report covers.
        if (inputs.reading() instanceof Report && !inputs.paused()) {
            for (PodInfo pod : uncovered()) {
                if (pod.role() != PodInfo.Role.RESERVATION
                        && now.isAfter(pod.observed().plus(STALE_AFTER))) {
                    return Optional.of(
                            new NodeUnavailable(NodeUnavailable.Kind.Stale, "its report does not show " + pod.name()));
                }
            }
        }
        return Optional.ofNullable(unavailable);
    }

    public FilterResult fit(PodInfo pod, Instant now) {
        return verdicts.fit(pod, now);
    }

    NodeVerdicts verdicts() {
        return verdicts;
    }

    /** Whether any of its pods has a zone policy. */
    boolean hasZonePolicies() {
        return !withZonePolicy.isEmpty();
    }

    /** Whether zone anti-affinity keeps the pod away from one that is here. */
    public boolean repels(PodInfo pod) {
        for (PodInfo other : pod.metadata().policy().antiAffinity() == null ? withZonePolicy : inputs.pods()) {
            if (other.stage() != Stage.FINISHED && pod.repels(other)) {
                return true;
            }
        }
        return false;
    }

    /** What our exporter's report says of the pod. */
    public Optional<ListedPod> listed(PodInfo pod) {
        return inputs.reading() instanceof Report report
                ? report.pods().stream()
                        .filter(entry -> pod.uid().equals(entry.uid()))
                        .findAny()
                : Optional.empty();
    }

    /** The live pods that a restart of the kubelet would kill. */
    public List<PodInfo> killedByRestart() {
        return expected == null ? List.of() : RestartSurvival.killed(inputs, expected);
    }

    /** The state once the kubelet has admitted those of the arrivals that fit, in their order. */
    static NodeState after(NodeState start, List<Arrival> arrivals) {
        NodeState state = start;
        for (Arrival arrival : arrivals) {
            if (Admission.admit(state, arrival.demand()) instanceof Verdict.Admitted admitted) {
                state = state.plus(admitted.starting());
            }
        }
        return state;
    }
}
