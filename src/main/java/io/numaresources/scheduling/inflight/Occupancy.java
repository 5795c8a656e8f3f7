package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a node held when it reported, and what may have happened since or is about to.
 *
 * @param empty the machine with nothing held
 * @param steady allocations that stay as they are
 * @param mayEnd those of the steady allocations whose pods may end by themselves at any moment
 * @param alternatives each may be the truth in place of the last of the steady allocations
 * @param exact false if some allocations are overstated, so that the zone a pod will get cannot be predicted
 */
public record Occupancy(
        NodeState empty,
        List<Allocation> steady,
        List<Change> changes,
        List<Arrival> arrivals,
        List<Allocation> mayEnd,
        List<Allocation> alternatives,
        boolean exact) {

    /**
     * An allocation that shrinks at a moment that we do not know.
     *
     * @param past whether that moment is known to be over, so that a pod bound now comes after it
     */
    public record Change(Allocation before, Allocation after, boolean past) {}

    /**
     * A pod on its way to the kubelet.
     *
     * @param leaving whether it is being deleted, so that it may come and go, and its rejection harms nobody
     */
    public record Arrival(PodDemand demand, boolean leaving, ZoneRule rule) {
        public Arrival(PodDemand demand, boolean leaving) {
            this(demand, leaving, ZoneRule.NONE);
        }
    }

    public Occupancy with(List<Arrival> others) {
        return new Occupancy(empty, steady, changes, others, mayEnd, alternatives, exact);
    }

    public Occupancy plus(List<Arrival> more) {
        var all = new ArrayList<>(arrivals);
        all.addAll(more);
        return with(all);
    }

    /** Once every change is over. */
    public Occupancy settled() {
        List<Allocation> all = Stream.concat(changes.stream().map(Change::after), steady.stream())
                .toList();
        return new Occupancy(empty, all, List.of(), arrivals, mayEnd, alternatives, exact);
    }

    /** One for each alternative. */
    public List<Occupancy> variants() {
        return alternatives.stream()
                .map(other -> Stream.concat(steady.stream().limit(steady.size() - 1L), Stream.of(other))
                        .toList())
                .map(allocations -> new Occupancy(empty, allocations, changes, arrivals, mayEnd, List.of(), exact))
                .toList();
    }

    /** The state once what is known to be over is over. */
    public NodeState present() {
        return stateWith(changes.stream().map(change -> change.past() ? change.after() : change.before()));
    }

    /** The state once everything that is leaving has left. */
    NodeState emptiest() {
        return stateWith(changes.stream().map(Change::after));
    }

    private NodeState stateWith(Stream<Allocation> changing) {
        return empty.with(Stream.concat(steady.stream(), changing).toList());
    }

    static final class Builder {
        private final List<Allocation> steady = new ArrayList<>();
        private final List<Change> changes = new ArrayList<>();
        private final List<Arrival> arrivals = new ArrayList<>();
        private final List<Allocation> mayEnd = new ArrayList<>();
        private List<Allocation> oneOf = List.of();
        private boolean exact = true;

        void holds(Allocation allocation) {
            steady.add(allocation);
        }

        void holdsForNow(Allocation allocation) {
            steady.add(allocation);
            mayEnd.add(allocation);
        }

        void holdsOneOf(List<Allocation> possible) {
            oneOf = possible;
            overstated();
        }

        void shrinks(Allocation before, Allocation after, boolean past) {
            if (before.equals(after)) {
                steady.add(after);
            } else {
                changes.add(new Change(before, after, past));
            }
        }

        void arrives(PodInfo pod) {
            arrivals.add(new Arrival(pod.demand(), pod.terminating()));
        }

        void overstated() {
            exact = false;
        }

        Occupancy build(NodeState empty) {
            return new Occupancy(
                    empty,
                    Stream.concat(steady.stream(), oneOf.stream().limit(1)).toList(),
                    List.copyOf(changes),
                    List.copyOf(arrivals),
                    List.copyOf(mayEnd),
                    oneOf.stream().skip(1).toList(),
                    exact);
        }
    }
}
