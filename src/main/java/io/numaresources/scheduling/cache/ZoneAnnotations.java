package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import io.numaresources.scheduling.inflight.Occupancy;
import io.numaresources.scheduling.inflight.Occupancy.Arrival;
import io.numaresources.scheduling.inflight.ZoneRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The check of the {@link ZonePolicy} of a pod that the kubelet would admit, and of the pods on its node. */
final class ZoneAnnotations {
    private final NodeInfo node;
    private final Occupancy occupancy;
    private final List<PodInfo> arriving;
    private final List<ZoneRule> rules;

    /** {@code coming} are to arrive after the pods in flight. */
    ZoneAnnotations(NodeInfo node, Occupancy occupancy, List<PodInfo> coming) {
        this.node = node;
        arriving = Stream.concat(node.uncovered().stream(), coming.stream()).toList();
        rules = ZoneRule.of(arriving, pod -> repelledBy(pod).map(this::zonesOf).reduce(ZoneSet.NONE, ZoneSet::plus));
        this.occupancy = occupancy.with(
                IntStream.range(0, arriving.size() - 1).mapToObj(this::arrival).toList());
    }

    private Arrival arrival(int index) {
        return new Arrival(arriving.get(index).demand(), arriving.get(index).terminating(), rules.get(index));
    }

    /** Why the last of the pods must wait, if it must. */
    Optional<FilterResult.Waits> objection() {
        NodeState state = occupancy.present();
        var seats = new ArrayList<ZoneRule.Seat>();
        for (Arrival earlier : occupancy.arrivals()) {
            if (Admission.admit(state, earlier.demand()) instanceof Verdict.Admitted admitted) {
                state = state.plus(admitted.starting());
                seats.add(earlier.rule().seat(admitted, occupancy));
            }
        }
        Arrival last = arrival(arriving.size() - 1);
        if (!(Admission.admit(state, last.demand()) instanceof Verdict.Admitted placement)) {
            return Optional.empty();
        }
        Optional<String> misalignment = last.rule().misalignment(last.demand(), placement, occupancy);
        if (misalignment.isPresent()) {
            return Optional.of(
                    FilterResult.Waits.misaligned(last.rule().topology().text(), misalignment.get()));
        }
        ZoneSet shared = last.rule().shared(placement, occupancy, seats);
        if (!shared.isEmpty()) {
            PodInfo pod = arriving.getLast();
            return Optional.of(FilterResult.Waits.repelled(
                    shared,
                    Stream.concat(
                                    repelledBy(pod)
                                            .filter(other -> zonesOf(other).intersects(shared)),
                                    arriving.stream().filter(pod::repels))
                            .map(PodInfo::name)
                            .toList()));
        }
        return placement.zones().isEmpty()
                ? Optional.empty()
                : AdmissionOrders.hazard(occupancy, last, placement.aligned()).map(FilterResult.Waits::inFlight);
    }

    /** How many of the pods after the first that is coming get zones that they accept, with the first holding this or not there. */
    int accepted(@Nullable Allocation first) {
        int at = node.uncovered().size();
        NodeState state = node.expected().orElseThrow();
        var seats = new ArrayList<ZoneRule.Seat>();
        if (first != null) {
            state = state.plus(first);
            seats.add(new ZoneRule.Seat(rules.get(at), state.machine().zonesOf(first)));
        }
        int count = 0;
        for (int i = at + 1; i < arriving.size(); i++) {
            PodDemand demand = arriving.get(i).demand();
            if (Admission.admit(state, demand) instanceof Verdict.Admitted admitted
                    && rules.get(i).holds(demand, admitted, occupancy, seats)) {
                state = state.plus(admitted.starting());
                seats.add(rules.get(i).seat(admitted, occupancy));
                count++;
            }
        }
        return count;
    }

    private Stream<PodInfo> repelledBy(PodInfo pod) {
        return node.inputs().pods().stream()
                .filter(other ->
                        other.isLive() && pod.repels(other) && !node.uncovered().contains(other));
    }

    /** Another exporter's report does not tell, so there a pod counts as being in all. */
    private ZoneSet zonesOf(PodInfo pod) {
        Machine machine = node.expected().orElseThrow().machine();
        return node.listed(pod)
                .map(entry -> machine.zonesOf(entry.listed()))
                .orElse(pod.demand().holdsOn(machine) ? machine.zoneIds() : ZoneSet.NONE);
    }
}
