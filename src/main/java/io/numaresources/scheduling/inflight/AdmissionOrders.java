package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.RejectionCause;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.scheduling.inflight.Occupancy.Arrival;
import io.numaresources.scheduling.inflight.Occupancy.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The proof that a pod, and every pod in flight to its node, is admitted in every order that the kubelet might see,
 * with any release at any point. Equal pods and equal states are explored once.
 */
public final class AdmissionOrders {
    /** Past this many states the pod waits for the next report, which is sooner than the search would end. */
    private static final int BUDGET = 1_000;

    /** Past this many allocations for containers it waits too, as a pod may have hundreds and each release squares them. */
    private static final int MOST_ALLOCATIONS = 20_000;

    private static final String TOO_MANY_ORDERS =
            "other pods may arrive or leave there in too many ways to check for a pod of so many containers";
    private static final String ORDER_MATTERS =
            "whether it is admitted depends on the order in which other pods arrive and leave";
    private static final String ZONES_DEPEND_ON_ORDER =
            "whether its own or another pod's zone annotations hold depends on the order in which pods arrive and leave";
    private static final String NEIGHBOUR_MAY_END =
            "it would be rejected if a pod that started there in the last minute ended just as it arrives";
    public static final String UNPREDICTABLE = "the zones of the pods ahead of it are known only from the next report";

    /** A moment in one order. The candidate is yet to come while {@code awaited}. */
    private record Moment(
            List<Allocation> steady,
            List<Change> changes,
            List<Arrival> arrivals,
            Set<ZoneRule.Seat> seats,
            boolean awaited) {}

    private record Key(
            NodeState state, List<Change> changes, List<Arrival> arrivals, Set<ZoneRule.Seat> seats, boolean awaited) {}

    private final Occupancy occupancy;
    private final Arrival candidate;
    private final Set<Key> seen = new HashSet<>();
    private final ArrayDeque<Moment> open = new ArrayDeque<>();

    private long allocations;

    private AdmissionOrders(Occupancy occupancy, Arrival candidate) {
        this.occupancy = occupancy;
        this.candidate = candidate;
    }

    /**
     * Why the candidate must wait, given that it is admitted in the expected order; empty if it need not.
     *
     * @param aligned whether it gets its preferred zones in that order
     */
    public static Optional<String> hazard(Occupancy occupancy, Arrival candidate, boolean aligned) {
        boolean roomNeverHurts = aligned
                && hasOneChoice(occupancy.empty(), candidate.demand())
                && !candidate.rule().minds();
        if (occupancy.arrivals().isEmpty()
                && (roomNeverHurts
                        || (occupancy.changes().isEmpty() && occupancy.mayEnd().isEmpty()))) {
            return Optional.empty();
        }
        if (!occupancy.arrivals().isEmpty() && !occupancy.exact()) {
            return Optional.of(UNPREDICTABLE);
        }
        NodeState emptiest = occupancy.emptiest();
        // Another scheduler's pod that can never be admitted takes nothing, and is not ours to protect.
        List<Arrival> arrivals = occupancy.arrivals().stream()
                .filter(arrival -> !(Admission.admit(emptiest, arrival.demand()) instanceof Verdict.Rejected rejected)
                        || rejected.cause() == RejectionCause.UNMODELLED)
                .toList();
        if (arrivals.isEmpty() && roomNeverHurts) {
            return Optional.empty();
        }
        var orders = new AdmissionOrders(occupancy, candidate);
        Optional<String> hazard =
                orders.search(new Moment(occupancy.steady(), occupancy.changes(), arrivals, Set.of(), true));
        // As many pods of one size fit in more room as in less.
        boolean alike = roomNeverHurts
                && !candidate.demand().hidesResources()
                && arrivals.stream()
                        .allMatch(arrival -> arrival.demand().equals(candidate.demand())
                                && arrival.rule().equals(candidate.rule()));
        for (int i = 0; hazard.isEmpty() && !alike && i < occupancy.mayEnd().size(); i++) {
            Allocation ending = occupancy.mayEnd().get(i);
            hazard = orders.search(new Moment(
                            without(occupancy.steady(), ending),
                            with(occupancy.changes(), new Change(ending, Allocation.NOTHING, false)),
                            arrivals,
                            Set.of(),
                            true))
                    .map(why -> arrivals.isEmpty() && why.equals(ORDER_MATTERS) ? NEIGHBOUR_MAY_END : why);
        }
        return hazard;
    }

    /** With one choice of zones to make, a pod that gets its preferred ones still does after any release. */
    public static boolean hasOneChoice(NodeState state, PodDemand candidate) {
        var policy = state.machine().policy();
        boolean asAPod = policy.scope() == Scope.POD
                && policy.alignment() != Alignment.NONE
                && policy.alignment() != Alignment.UNKNOWN;
        return asAPod || candidate.containers().size() == 1;
    }

    private Optional<String> search(Moment start) {
        open.push(start);
        while (!open.isEmpty()) {
            Moment moment = open.pop();
            if (!moment.awaited() && moment.arrivals().isEmpty()) {
                continue;
            }
            NodeState state = occupancy
                    .empty()
                    .with(Stream.concat(
                                    moment.steady().stream(),
                                    moment.changes().stream().map(Change::before))
                            .toList());
            if (!seen.add(new Key(state, moment.changes(), moment.arrivals(), moment.seats(), moment.awaited()))) {
                continue;
            }
            if (seen.size() > BUDGET) {
                return Optional.of(UNPREDICTABLE);
            }
            Optional<String> hazard = expand(moment, state);
            if (hazard.isPresent()) {
                return hazard;
            }
        }
        return Optional.empty();
    }

    private Optional<String> expand(Moment moment, NodeState state) {
        for (Change change : moment.changes()) {
            open.push(new Moment(
                    with(moment.steady(), change.after()),
                    without(moment.changes(), change),
                    moment.arrivals(),
                    moment.seats(),
                    moment.awaited()));
        }
        for (Arrival arrival : Set.copyOf(moment.arrivals())) {
            var rest = new Moment(
                    moment.steady(),
                    moment.changes(),
                    without(moment.arrivals(), arrival),
                    moment.seats(),
                    moment.awaited());
            Optional<String> hazard = admit(arrival, state, rest);
            if (hazard.isPresent()) {
                return hazard;
            }
        }
        if (moment.awaited() && moment.changes().stream().noneMatch(Change::past)) {
            var rest = new Moment(moment.steady(), moment.changes(), moment.arrivals(), moment.seats(), false);
            return admit(candidate, state, rest);
        }
        return Optional.empty();
    }

    private Optional<String> admit(Arrival arrival, NodeState state, Moment rest) {
        long containers = arrival.demand().containers().size();
        allocations += containers
                * (1 + (containers > 1 ? (2 * containers + 2) * rest.changes().size() : 0));
        if (allocations > MOST_ALLOCATIONS) {
            return Optional.of(TOO_MANY_ORDERS);
        }
        // Before a release that is known to be over, a bad outcome is not the candidate's doing.
        boolean harmless = arrival.leaving() || rest.changes().stream().anyMatch(Change::past);
        if (!(verdict(arrival, state, rest) instanceof Verdict.Admitted admitted)) {
            open.push(rest);
            return harmless ? Optional.empty() : Optional.of(ORDER_MATTERS);
        }
        if (!harmless && !arrival.rule().holds(arrival.demand(), admitted, occupancy, rest.seats())) {
            return Optional.of(ZONES_DEPEND_ON_ORDER);
        }
        if (!admitted.caveats().isEmpty() && (rest.awaited() || !rest.arrivals().isEmpty())) {
            return Optional.of(UNPREDICTABLE + " (" + String.join("; ", admitted.caveats()) + ")");
        }
        Allocation eventually = arrival.leaving() ? Allocation.NOTHING : admitted.running();
        boolean changes = !eventually.equals(admitted.starting());
        open.push(new Moment(
                changes ? rest.steady() : with(rest.steady(), eventually),
                changes ? with(rest.changes(), new Change(admitted.starting(), eventually, false)) : rest.changes(),
                rest.arrivals(),
                arrival.rule().minds()
                        ? Set.copyOf(with(rest.seats(), arrival.rule().seat(admitted, occupancy)))
                        : rest.seats(),
                rest.awaited()));
        return Optional.empty();
    }

    /** The kubelet frees what has ended before each container, so a release can also fall within one pod's admission. */
    private static Verdict verdict(Arrival arrival, NodeState state, Moment rest) {
        PodDemand pod = arrival.demand();
        Verdict verdict = Admission.admit(state, pod);
        for (int i = 0; pod.containers().size() > 1 && i < rest.changes().size(); i++) {
            if (verdict instanceof Verdict.Admitted admitted) {
                Change change = rest.changes().get(i);
                Verdict during =
                        Admission.admit(state, pod, List.of(change.before().minus(change.after())));
                if (!(during instanceof Verdict.Admitted other)
                        || !other.caveats().isEmpty()) {
                    verdict = during;
                } else if (!arrival.rule().equals(ZoneRule.NONE)
                        && (!other.zones().equals(admitted.zones()) || other.aligned() != admitted.aligned())) {
                    verdict = admitted.withCaveats(List.of(Admission.SEVERAL_PLACEMENTS));
                }
            }
        }
        return verdict;
    }

    private static <T> List<T> with(Collection<T> items, T item) {
        var all = new ArrayList<>(items);
        all.add(item);
        return all;
    }

    private static <T> List<T> without(List<T> items, T item) {
        var rest = new ArrayList<>(items);
        rest.remove(item);
        return rest;
    }
}
