package io.numaresources.placement;

import io.numaresources.admission.ContainerDemand;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.ForeignReport;
import io.numaresources.topology.HiddenState;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.PodFingerprint;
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

/** Finds which pods another exporter's report covers, from its fingerprint and the time it was written. */
final class ForeignCoverage {
    /** Bind times are whole seconds, so among the newest pods any subset may be the covered one. */
    private static final int NEWEST_IN_ANY_ORDER = 6;

    private ForeignCoverage() {}

    static Coverage of(NodeState empty, ForeignReport report, NodeInputs inputs) {
        List<PodFacts> listable = inputs.pods().stream()
                .filter(pod -> pod.stage() != Stage.PENDING)
                .filter(pod -> !report.exclusiveOnly() || pod.demand().holdsOn(empty.machine()))
                .toList();
        List<PodFacts> live = listable.stream().filter(PodFacts::isLive).toList();
        Optional<Set<PodFacts>> named = report.fingerprint() == null
                ? Optional.of(Set.copyOf(live))
                : matching(report, live).or(() -> matching(report, listable));
        Set<PodFacts> covered = new HashSet<>(named.orElse(Set.of()));
        // A name proves nothing of a pod that was bound after the report, unless the amounts add up as well.
        boolean addsUp = accountsForAllCpus(report, covered);
        covered.removeIf(pod -> (pod.stage() == Stage.BOUND || !pod.since().isBefore(report.written()))
                && !(addsUp && total(List.of(pod), ContainerDemand::exclusiveCpus) > 0));

        var occupancy = new Occupancy.Builder();
        boolean someEnded = covered.stream().anyMatch(pod -> !pod.isLive());
        Holding held = someEnded ? atMostWhatIsAsked(report, live) : report.held();
        occupancy.holds(held);
        var shown = new ArrayList<PodDemand>();
        var notShown = new ArrayList<PodDemand>();
        var estimate = new InitEstimate(empty.machine(), report.held().cpus(), Map.of());
        var uncovered = new ArrayList<PodFacts>();
        for (PodFacts pod : listable) {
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
                ListedPod init =
                        estimate.complete(new ListedPod(pod.name(), pod.uid(), false, Holding.NOTHING, null), demand);
                occupancy.holds(pod.stage() == Stage.STARTED ? init.running() : init.starting());
            } else {
                uncovered.add(pod);
                occupancy.arrives(pod);
            }
        }
        List<Holding> unreported = new UnreportedPods(empty, held, estimate.taken()).possibleHoldings(shown, notShown);
        if (!unreported.isEmpty()) {
            occupancy.holdsOneOf(unreported);
        }
        if (estimate.overstates()) {
            occupancy.overstated();
        }
        Closure closure = named.isPresent()
                ? null
                : new Closure(
                        Closure.Kind.Disagrees,
                        "the fingerprint " + report.fingerprint() + " in its report matches no set of its pods");
        return new Coverage(occupancy.build(empty.emptyWith(HiddenState.NONE, false)), uncovered, closure);
    }

    /** The oldest pods, up to some point, whose names give the report's fingerprint. */
    private static Optional<Set<PodFacts>> matching(ForeignReport report, List<PodFacts> pods) {
        int settled = Math.max(0, pods.size() - NEWEST_IN_ANY_ORDER);
        int subsets = 1 << (pods.size() - settled);
        Stream<List<PodFacts>> amongNewest = IntStream.range(0, subsets)
                .mapToObj(left -> IntStream.range(0, pods.size())
                        .filter(i -> i < settled || (left >> (pods.size() - 1 - i) & 1) == 0)
                        .mapToObj(pods::get)
                        .toList());
        Stream<List<PodFacts>> earlier = IntStream.range(0, settled).mapToObj(count -> pods.subList(0, count));
        return Stream.concat(amongNewest, earlier)
                .filter(some -> PodFingerprint.of(
                                some.stream().map(PodFacts::name).toList())
                        .equals(report.fingerprint()))
                .findFirst()
                .map(Set::copyOf);
    }

    private static boolean accountsForAllCpus(ForeignReport report, Set<PodFacts> pods) {
        return total(pods, ContainerDemand::exclusiveCpus)
                == report.held().cpus().size();
    }

    /** Which zones the ended pods held is unknown, but no zone is left with more than the others ask for in all. */
    private static Holding atMostWhatIsAsked(ForeignReport report, List<PodFacts> live) {
        Holding held = report.held();
        long cpus = total(live, ContainerDemand::exclusiveCpus);
        return new Holding(
                CpuSet.of(report.machine().zones().stream()
                        .flatMapToInt(zone ->
                                zone.cpus().intersection(held.cpus()).stream().limit(cpus))
                        .toArray()),
                held.memory().stream()
                        .map(block -> new Holding.MemoryBlock(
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

    private static long total(Collection<PodFacts> pods, ToLongFunction<ContainerDemand> amount) {
        return pods.stream().mapToLong(pod -> pod.demand().listedTotal(amount)).sum();
    }
}
