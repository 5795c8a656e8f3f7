package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A pod's {@link ZonePolicy} as it bears on one node. It names no pod, so that pods with the same effect are equal and
 * {@link AdmissionOrders} explores them once.
 *
 * @param barred the zones of the pods that run there and that it repels
 * @param selects a bit for its own selector, if that selects a pod that is on its way there
 * @param selectedBy the bits of the selectors that select it
 */
public record ZoneRule(Alignment topology, ZoneSet barred, long selects, long selectedBy) {
    public static final ZoneRule NONE = new ZoneRule(Alignment.NONE, ZoneSet.NONE, 0, 0);

    /** A pod that has arrived since the report, in the zones that it may have got. */
    public record Seat(ZoneRule rule, ZoneSet zones) {}

    /** The rule of each of the arriving pods, in their order. */
    public static List<ZoneRule> of(List<PodInfo> arriving, Function<PodInfo, ZoneSet> barred) {
        var selectors = new ArrayList<List<Object>>();
        var selects = new long[arriving.size()];
        var selectedBy = new long[arriving.size()];
        for (int i = 0; i < selects.length; i++) {
            PodInfo pod = arriving.get(i);
            for (int other = 0; other < selects.length; other++) {
                if (other != i && pod.selects(arriving.get(other))) {
                    List<Object> selector =
                            List.of(pod.name().namespace(), pod.metadata().policy());
                    if (!selectors.contains(selector)) {
                        selectors.add(selector);
                    }
                    // Past 64 selectors some share a bit, which only keeps more pods apart.
                    selects[i] = 1L << (selectors.indexOf(selector) % Long.SIZE);
                    selectedBy[other] |= selects[i];
                }
            }
        }
        return IntStream.range(0, selects.length)
                .mapToObj(i -> new ZoneRule(
                        arriving.get(i).metadata().policy().topology(),
                        barred.apply(arriving.get(i)),
                        selects[i],
                        selectedBy[i]))
                .toList();
    }

    boolean minds() {
        return !barred.isEmpty() || selects != 0 || selectedBy != 0;
    }

    /** Where the zones cannot be predicted, the pod counts as being in all. */
    public Seat seat(Verdict.Admitted placement, Occupancy node) {
        boolean certain = placement.zones().isEmpty()
                || (node.exact() && placement.caveats().isEmpty());
        return new Seat(
                this, certain ? placement.zones() : node.empty().machine().zoneIds());
    }

    /** The zones of this placement in which it would meet a pod that it repels. */
    public ZoneSet shared(Verdict.Admitted placement, Occupancy node, Collection<Seat> seats) {
        long taken = barred.bits();
        for (Seat seat : seats) {
            if (((selects & seat.rule.selectedBy) | (selectedBy & seat.rule.selects)) != 0) {
                taken |= seat.zones.bits();
            }
        }
        return new ZoneSet(taken & seat(placement, node).zones.bits());
    }

    /** What the placement lacks of the pod's topology policy, if anything. */
    public Optional<String> misalignment(PodDemand pod, Verdict.Admitted placement, Occupancy node) {
        if (topology == Alignment.NONE) {
            return Optional.empty();
        }
        Alignment kubelet = node.empty().machine().policy().alignment();
        if (kubelet == Alignment.NONE || kubelet == Alignment.UNKNOWN) {
            return Optional.of("the kubelet's policy is " + kubelet.text());
        }
        if (placement.zones().isEmpty()) {
            return Optional.of("it would hold nothing exclusively");
        }
        boolean oneZone = topology == Alignment.SINGLE_NUMA_NODE;
        if (!placement.aligned() || (oneZone && placement.zones().size() > 1)) {
            return Optional.of(
                    placement.zones().size() > 1
                            ? "it would span zones " + placement.zones()
                            : "the kubelet would not align it");
        }
        // A pod that makes one choice of zones gets its preferred ones in more room too.
        boolean oneChoice = AdmissionOrders.hasOneChoice(node.empty(), pod);
        boolean enforced = kubelet != Alignment.BEST_EFFORT && (!oneZone || (oneChoice && kubelet == topology));
        boolean byChance = placement.caveats().contains(Admission.DEVICES_BY_CHANCE)
                || placement.caveats().contains(Admission.SEVERAL_PLACEMENTS);
        return enforced || (!byChance && (node.exact() || oneChoice))
                ? Optional.empty()
                : Optional.of("its zones cannot be predicted");
    }

    public boolean holds(PodDemand pod, Verdict.Admitted placement, Occupancy node, Collection<Seat> seats) {
        return misalignment(pod, placement, node).isEmpty()
                && shared(placement, node, seats).isEmpty();
    }
}
