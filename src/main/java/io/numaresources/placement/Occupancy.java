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
 * @param mayEnd those of the steady holdings whose pods may end by themselves at any moment
 * @param alternatives each may be the truth in place of the last of the steady holdings
 * @param exact false if some holdings are overstated, so that the zone a pod will get cannot be predicted
 */
record Occupancy(
        NodeState empty,
        List<Holding> steady,
        List<Change> changes,
        List<Arrival> arrivals,
        List<Holding> mayEnd,
        List<Holding> alternatives,
        boolean exact) {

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
        return new Occupancy(empty, steady, changes, all, mayEnd, alternatives, exact);
    }

    /** One for each alternative. */
    List<Occupancy> variants() {
        return alternatives.stream()
                .map(other -> Stream.concat(steady.stream().limit(steady.size() - 1L), Stream.of(other))
                        .toList())
                .map(holdings -> new Occupancy(empty, holdings, changes, arrivals, mayEnd, List.of(), exact))
                .toList();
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
        private final List<Holding> steady = new ArrayList<>();
        private final List<Change> changes = new ArrayList<>();
        private final List<Arrival> arrivals = new ArrayList<>();
        private final List<Holding> mayEnd = new ArrayList<>();
        private List<Holding> oneOf = List.of();
        private boolean exact = true;

        void holds(Holding holding) {
            steady.add(holding);
        }

        void holdsForNow(Holding holding) {
            steady.add(holding);
            mayEnd.add(holding);
        }

        void holdsOneOf(List<Holding> possible) {
            oneOf = possible;
            overstated();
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
