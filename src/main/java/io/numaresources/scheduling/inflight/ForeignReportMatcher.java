package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.PodFingerprint;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.NodeInputs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The matcher of another exporter's report with the node's pods, by its fingerprint and the time at which it was
 * written.
 */
public final class ForeignReportMatcher {
    /** Bind times are whole seconds, so among the newest pods any subset may be the covered one. */
    private static final int NEWEST_IN_ANY_ORDER = 6;

    private ForeignReportMatcher() {}

    public static ReportCoverage of(NodeState empty, ForeignReport report, NodeInputs inputs) {
        List<PodInfo> listable = inputs.pods().stream()
                .filter(pod -> pod.stage() != Stage.PENDING)
                .filter(pod -> !report.exclusiveOnly() || pod.demand().holdsOn(empty.machine()))
                .toList();
        List<PodInfo> live = listable.stream().filter(PodInfo::isLive).toList();
        Optional<Set<PodInfo>> named = report.fingerprint() == null
                ? Optional.of(Set.copyOf(live))
                : matching(report, live).or(() -> matching(report, listable));
        Set<PodInfo> covered = new HashSet<>(named.orElse(Set.of()));
        // A name proves nothing of a pod that was bound after the report, unless the amounts add up as well.
        boolean addsUp = accountsForAllCpus(report, covered);
        covered.removeIf(pod -> (pod.stage() == Stage.BOUND || !pod.since().isBefore(report.written()))
                && !(addsUp && total(List.of(pod), ContainerDemand::exclusiveCpus) > 0));

        var occupancy = new Occupancy.Builder();
        boolean someEnded = covered.stream().anyMatch(pod -> !pod.isLive());
        Allocation held = someEnded ? atMostWhatIsAsked(report, live) : report.held();
        occupancy.holds(held);
        var shown = new ArrayList<PodDemand>();
        var notShown = new ArrayList<PodDemand>();
        var estimate = new InitContainerEstimate(empty.machine(), report.held().cpus(), Map.of());
        var uncovered = new ArrayList<PodInfo>();
        for (PodInfo pod : listable) {
            if (covered.contains(pod) && (pod.terminating() || !pod.isLive())) {
                occupancy.overstated();
            }
            if (!pod.isLive() || !pod.demand().holdsOn(empty.machine())) {
                continue;
            }
            // Without a fingerprint, no report will ever prove that it shows a pod, and a running one is no longer in
            // flight.
            if (covered.contains(pod)
                    || (report.fingerprint() == null && pod.stage().isAdmitted())) {
                PodDemand demand = pod.demand().on(empty.machine());
                (covered.contains(pod) ? shown : notShown).add(demand);
                ListedPod init = estimate.complete(
                        new ListedPod(pod.name(), pod.uid(), false, Allocation.NOTHING, null), demand);
                occupancy.holds(pod.stage() == Stage.STARTED ? init.running() : init.starting());
            } else {
                uncovered.add(pod);
                occupancy.arrives(pod);
            }
        }
        List<Allocation> unreported =
                new UnreportedPods(empty, held, estimate.taken()).possibleAllocations(shown, notShown);
        if (!unreported.isEmpty()) {
            occupancy.holdsOneOf(unreported);
        }
        if (estimate.overstates()) {
            occupancy.overstated();
        }
        NodeUnavailable unavailable = named.isPresent()
                ? null
                : new NodeUnavailable(
                        NodeUnavailable.Kind.Disagrees,
                        "the fingerprint " + report.fingerprint() + " in its report matches no set of its pods");
        return new ReportCoverage(occupancy.build(empty.emptyWith(HiddenState.NONE, false)), uncovered, unavailable);
    }

    /** The oldest pods, up to some point, whose names give the report's fingerprint. */
    private static Optional<Set<PodInfo>> matching(ForeignReport report, List<PodInfo> pods) {
        int settled = Math.max(0, pods.size() - NEWEST_IN_ANY_ORDER);
        int subsets = 1 << (pods.size() - settled);
        Stream<List<PodInfo>> amongNewest = IntStream.range(0, subsets)
                .mapToObj(left -> IntStream.range(0, pods.size())
                        .filter(i -> i < settled || (left >> (pods.size() - 1 - i) & 1) == 0)
                        .mapToObj(pods::get)
                        .toList());
        Stream<List<PodInfo>> earlier = IntStream.range(0, settled).mapToObj(count -> pods.subList(0, count));
        return Stream.concat(amongNewest, earlier)
                .filter(some -> PodFingerprint.of(
                                some.stream().map(PodInfo::name).toList())
                        .equals(report.fingerprint()))
                .findFirst()
                .map(Set::copyOf);
    }

    private static boolean accountsForAllCpus(ForeignReport report, Set<PodInfo> pods) {
        return total(pods, ContainerDemand::exclusiveCpus)
                == report.held().cpus().size();
    }

    /** Which zones the ended pods held is unknown, but no zone is left with more than the others ask for in all. */
    private static Allocation atMostWhatIsAsked(ForeignReport report, List<PodInfo> live) {
        Allocation held = report.held();
        long cpus = total(live, ContainerDemand::exclusiveCpus);
        return new Allocation(
                CpuSet.of(report.machine().zones().stream()
                        .flatMapToInt(zone ->
                                zone.cpus().intersection(held.cpus()).stream().limit(cpus))
                        .toArray()),
                held.memory().stream()
                        .map(block -> new Allocation.MemoryBlock(
                                block.resource(),
                                Math.min(
                                        block.bytes(),
                                        total(live, one -> one.pinnedMemory().getOrDefault(block.resource(), 0L))),
                                block.zones()))
                        .toList(),
                held.devices().stream()
                        .map(some -> new Devices(some.resource(), some.zones(), (int) Math.min(
                                some.count(), total(live, one -> one.extended().getOrDefault(some.resource(), 0L)))))
                        .toList());
    }

    private static long total(Collection<PodInfo> pods, ToLongFunction<ContainerDemand> amount) {
        return pods.stream().mapToLong(pod -> pod.demand().listedTotal(amount)).sum();
    }
}
