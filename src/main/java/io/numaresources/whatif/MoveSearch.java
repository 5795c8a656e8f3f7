package io.numaresources.whatif;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.planning.Applicant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The search for the fewest pods to move so that one more fits. It has played whatever it proposes. */
public final class MoveSearch {
    private static final int MOST_MOVES = 6;

    /** For each number of moves. Past it the search goes on to the next number, and its answer may not be the least. */
    private static final int MOST_SETS = 3_000;

    private static final int MOST_PLAYED = 300;

    /**
     * The pod fits the node once these have moved.
     *
     * @param moves in the order of their binds; those that stay on the node come last, and must follow the pod
     * @param fewest whether every smaller set was tried
     */
    public record Advice(String node, List<Drain.Move> moves, boolean fewest) {}

    private final ClusterFacts cluster;
    private final Placer placer;
    private final Applicant pod;
    private boolean triedAll = true;
    private int sets;
    private int played;

    private MoveSearch(ClusterFacts cluster, Applicant pod) {
        this.cluster = cluster;
        this.pod = pod.another("wanted pod");
        placer = new Placer(cluster);
    }

    /** {@code nodes} are those that lack only room, the closest first. */
    public static Optional<Advice> toFit(ClusterFacts cluster, Applicant pod, List<String> nodes) {
        return nodes.isEmpty() ? Optional.empty() : new MoveSearch(cluster, pod).search(nodes);
    }

    private Optional<Advice> search(List<String> nodes) {
        var candidates = new HashMap<String, List<Applicant>>();
        for (int count = 1; count <= MOST_MOVES; count++) {
            boolean fewest = triedAll;
            sets = 0;
            played = 0;
            for (int i = 0; i < nodes.size() && !isSpent(); i++) {
                String node = nodes.get(i);
                Optional<List<Drain.Move>> moves =
                        extend(node, candidates.computeIfAbsent(node, this::candidates), new ArrayList<>(), count);
                if (moves.isPresent()) {
                    return Optional.of(new Advice(node, moves.get(), fewest));
                }
            }
            triedAll &= !isSpent();
        }
        return Optional.empty();
    }

    /** Pods that a controller would create again come first, and then the smallest. */
    private List<Applicant> candidates(String node) {
        return placer.movable(node).stream()
                .filter(other -> cluster.index()
                        .budgets()
                        .holding(running(other), other.details())
                        .isEmpty())
                .filter(other ->
                        other.details().gang() == null && !other.pod().demand().hasDraClaims())
                .filter(other -> other.pod().demand().requests().size() > 1)
                .sorted(Comparator.<Applicant, Boolean>comparing(
                                other -> other.details().owner().isEmpty())
                        .thenComparing(Applicant.LARGEST_FIRST.reversed()))
                .toList();
    }

    private PodInfo running(Applicant other) {
        return placer.sandbox.cache.pod(other.pod().name()).orElseThrow();
    }

    private boolean isSpent() {
        return sets > MOST_SETS || played > MOST_PLAYED;
    }

    private Optional<List<Drain.Move>> extend(String node, List<Applicant> rest, List<Applicant> chosen, int count) {
        if (chosen.size() == count) {
            sets++;
            Set<String> gone =
                    chosen.stream().map(other -> running(other).uid()).collect(Collectors.toSet());
            Sandbox sandbox = placer.sandbox;
            return cluster.index().budgets().allow(chosen)
                            && sandbox.evaluator.fitTogether(
                                            List.of(pod.pod()),
                                            sandbox.cache.snapshot(node),
                                            gone::contains,
                                            true,
                                            sandbox.now)
                                    instanceof FilterResult.Fits
                    ? play(node, chosen)
                    : Optional.empty();
        }
        for (int i = 0; i + count - chosen.size() <= rest.size() && !isSpent(); i++) {
            chosen.add(rest.get(i));
            Optional<List<Drain.Move>> moves = extend(node, rest.subList(i + 1, rest.size()), chosen, count);
            chosen.removeLast();
            if (moves.isPresent()) {
                return moves;
            }
        }
        return Optional.empty();
    }

    /** While the node is cordoned the moved pods go where they can. Then it takes the pod, and after that the rest. */
    private Optional<List<Drain.Move>> play(String node, List<Applicant> moved) {
        played++;
        List<Sandbox.Lifted> lifted =
                moved.stream().map(other -> placer.lift(other.pod().name())).toList();
        var placed = new ArrayList<Placer.Outcome>();
        var staying = new ArrayList<>(List.of(pod));
        for (Applicant other : moved.reversed()) {
            placer.place(
                            other,
                            placer.offer(other).stream()
                                    .filter(name -> !name.equals(node))
                                    .toList())
                    .ifPresentOrElse(
                            started -> placed.add(new Placer.Outcome(other, started, null)), () -> staying.add(other));
        }
        for (Applicant other : staying) {
            placed.add(new Placer.Outcome(
                    other,
                    placer.place(other, placer.offer(other).contains(node) ? List.of(node) : List.of())
                            .orElse(null),
                    null));
        }
        Optional<List<Drain.Move>> moves = Placer.allPlaced(placed)
                ? Optional.of(placed.stream()
                        .filter(outcome -> !outcome.pod().uid().equals(pod.uid()))
                        .map(outcome -> Drain.Move.of(outcome, placer, cluster))
                        .toList())
                : Optional.empty();
        placer.undo(placed);
        lifted.forEach(placer::restore);
        return moves;
    }
}
