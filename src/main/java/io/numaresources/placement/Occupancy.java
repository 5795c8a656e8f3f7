package io.numaresources.placement;

import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.topology.Holding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a node held when it reported, and what may have happened since or is about to.
 *
 * @param empty the machine with nothing held
 * @param steady holdings that stay as they are
 * @param exact false if some holdings are overstated, so that the zone a pod will get cannot be predicted
 */
record Occupancy(NodeState empty, List<Holding> steady, List<Change> changes, List<Arrival> arrivals, boolean exact) {

    /**
     * A holding that shrinks at a moment that we do not know.
     *
     * @param past whether that moment is known to be over, so that a pod bound now comes after it
     */
    record Change(Holding before, Holding after, boolean past) {}

    /**
     * A pod on its way to the kubelet.
     *
     * @param leaving whether it is being deleted, so that it may come and go, and its refusal harms nobody
     */
    record Arrival(PodDemand demand, boolean leaving) {}

    Occupancy plus(List<Arrival> more) {
        var all = new ArrayList<>(arrivals);
        all.addAll(more);
        return new Occupancy(empty, steady, changes, all, exact);
    }

    /** The state once what is known to be over is over. */
    NodeState present() {
        return stateWith(changes.stream().map(change -> change.past() ? change.after() : change.before()));
    }

    /** The state once everything that is leaving has left. */
    NodeState emptiest() {
        return stateWith(changes.stream().map(Change::after));
    }

    private NodeState stateWith(Stream<Holding> changing) {
        return empty.with(Stream.concat(steady.stream(), changing).toList());
    }

    static final class Builder {
        private final NodeState empty;
        private final List<Holding> steady = new ArrayList<>();
        private final List<Change> changes = new ArrayList<>();
        private final List<Arrival> arrivals = new ArrayList<>();
        private boolean exact = true;

        Builder(NodeState empty) {
            this.empty = empty;
        }

        void holds(Holding holding) {
            steady.add(holding);
        }

        void shrinks(Holding before, Holding after, boolean past) {
            if (before.equals(after)) {
                steady.add(after);
            } else {
                changes.add(new Change(before, after, past));
            }
        }

        void arrives(PodFacts pod) {
            arrivals.add(new Arrival(pod.demand(), pod.terminating()));
        }

        void overstated() {
            exact = false;
        }

        Occupancy build() {
            return new Occupancy(empty, List.copyOf(steady), List.copyOf(changes), List.copyOf(arrivals), exact);
        }
    }
}
