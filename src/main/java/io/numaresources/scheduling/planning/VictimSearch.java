package io.numaresources.scheduling.planning;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.inflight.AdmissionOrders;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The search for the cheapest victims on one node. More room can draw a container into a zone that is too small for the
 * rest of its pod, so each set is judged as it is. The search is exhaustive within its budget, which covers small nodes.
 * Past that it takes all of a zone's pods off and puts back each that it can, as kube-scheduler does with a node's.
 */
final class VictimSearch {
    private static final int MOST_SETS = 4_096;
    private static final int MOST_VERDICTS = 256;

    private final NodeInfo node;
    private final Shortfall shortfall;
    private final List<Evictable> required;
    private final List<Evictable> optional;
    private final List<Evictable> elsewhere;
    private final Predicate<List<Evictable>> admits;
    private final long[][] freed;

    /** What each optional victim frees together with those after it. */
    private final long[][] freedFrom;

    private final boolean roomNeverHurts;
    private final List<Evictable> chosen;
    private int sets;
    private int verdicts;
    private boolean triedAll;
    private boolean hopeless;
    private @Nullable EvictionCost bound;
    private @Nullable List<Evictable> best;

    /** Every set has the {@code required} victims. {@code node} is as it will be once it has settled. */
    VictimSearch(
            NodeInfo node,
            List<PodInfo> pods,
            List<Evictable> required,
            List<Evictable> optional,
            List<Evictable> elsewhere,
            Predicate<List<Evictable>> admits) {
        this.node = node;
        this.required = required;
        this.elsewhere = elsewhere;
        this.admits = admits;
        shortfall = new Shortfall(node, pods);
        this.optional = optional.stream().sorted(Evictable.CHEAPEST_FIRST).toList();
        freed = this.optional.stream()
                .map(victim -> shortfall.freedBy(victim.pod()))
                .toArray(long[][]::new);
        freedFrom = new long[freed.length + 1][];
        freedFrom[freed.length] = shortfall.nothing();
        for (int i = freed.length - 1; i >= 0; i--) {
            freedFrom[i] = sum(freed[i], freedFrom[i + 1]);
        }
        chosen = new ArrayList<>(required);
        roomNeverHurts = pods.size() == 1
                && !node.repels(pods.getFirst())
                && node.nominated().isEmpty()
                && node.uncovered().isEmpty()
                && node.expected().stream()
                        .allMatch(state -> AdmissionOrders.hasOneChoice(
                                state, pods.getFirst().demand()));
    }

    /**
     * Empty if no set works that is cheaper than {@code below}.
     *
     * @param exhaustive false to go straight to the quick way
     */
    Optional<List<Evictable>> cheapest(@Nullable EvictionCost below, boolean exhaustive) {
        bound = below;
        long[] start = required.stream()
                .map(victim -> shortfall.freedBy(victim.pod()))
                .reduce(shortfall.nothing(), VictimSearch::sum);
        if (!shortfall.isMadeUpBy(start, freedFrom[0]) || !isCheaper(chosen)) {
            return Optional.empty();
        }
        verdicts = exhaustive ? 0 : MOST_VERDICTS - 1;
        extend(0, start);
        if (isSpent() && !hopeless) {
            Stream.ofNullable(best).toList().forEach(this::reprieve);
            node.expected().stream()
                    .flatMap(state -> state.machine().zones().stream())
                    .forEach(zone -> tryAll(optional.stream()
                            .filter(victim -> !shortfall.isOutside(victim.pod(), zone.id()))
                            .toList()));
            tryAll(optional);
        }
        return Optional.ofNullable(best);
    }

    private void extend(int from, long[] soFar) {
        if (shortfall.isMadeUpBy(soFar, freedFrom[freed.length])) {
            verdicts++;
            if (admits.test(chosen)) {
                keep(chosen);
                return;
            }
            if (roomNeverHurts && best == null && !triedAll) {
                triedAll = true;
                hopeless = !admits.test(
                        Stream.concat(required.stream(), optional.stream()).toList());
            }
        }
        for (int i = from;
                i < freed.length && !hopeless && !isSpent() && shortfall.isMadeUpBy(soFar, freedFrom[i]);
                i++) {
            sets++;
            chosen.add(optional.get(i));
            if (isCheaper(chosen)) {
                extend(i + 1, sum(soFar, freed[i]));
            }
            chosen.removeLast();
        }
    }

    private boolean isSpent() {
        return sets > MOST_SETS || verdicts > MOST_VERDICTS;
    }

    private void tryAll(List<Evictable> some) {
        List<Evictable> victims =
                Stream.concat(required.stream(), some.stream()).toList();
        if (admits.test(victims)) {
            reprieve(victims);
        }
    }

    /** Puts back each victim that can stay, the dearest first, until none can. */
    private void reprieve(List<Evictable> victims) {
        List<Evictable> left = victims;
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            for (Evictable victim : left.subList(required.size(), before).reversed()) {
                List<Evictable> without = left.stream()
                        .filter(other -> !other.pod().uid().equals(victim.pod().uid()))
                        .toList();
                left = admits.test(without) ? without : left;
            }
        }
        if (isCheaper(left)) {
            keep(left);
        }
    }

    private boolean isCheaper(List<Evictable> victims) {
        return bound == null || EvictionCost.of(victims, elsewhere).compareTo(bound) < 0;
    }

    private void keep(List<Evictable> victims) {
        best = List.copyOf(victims);
        bound = EvictionCost.of(victims, elsewhere);
    }

    private static long[] sum(long[] one, long[] other) {
        var sum = new long[one.length];
        for (int i = 0; i < sum.length; i++) {
            sum[i] = Quantities.sum(one[i], other[i]);
        }
        return sum;
    }
}
