package io.numaresources.reporting;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.RejectionCause;
import io.numaresources.kubelet.Verdict;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.report.ListedPod.Unlisted;
import io.numaresources.reporting.PodChanges.NewPod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The inference of what new pods hold beyond what the kubelet lists, which is mostly their init containers' CPUs. It
 * replays the admissions in each order, with each release at each point, and believes the replays that give exactly
 * what the kubelet does list.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/apis/podresources/server_v1.go">server_v1.go</a>
 */
final class InitInference {
    private static final int MOST_REPLAYS = 300;

    /** A point in one order of events, with the answers for the pods admitted so far. */
    private record Point(Map<PodName, Unlisted> answers, Set<Allocation> unreleased) {}

    private final NodeState empty;
    private final PodChanges changes;
    private final Set<Point> seen = new HashSet<>();
    private final Map<PodName, Set<Unlisted>> answers = new HashMap<>();
    private int replays;
    private boolean gaveUp;

    private InitInference(NodeState empty, PodChanges changes) {
        this.empty = empty;
        this.changes = changes;
    }

    /** The answer for each new pod that has exactly one. */
    static Map<PodName, Unlisted> infer(NodeState empty, PodChanges changes) {
        var inference = new InitInference(empty, changes);
        if (!changes.hasUnknownHolders()) {
            inference.search(new Point(Map.of(), Set.copyOf(changes.released())));
        }
        var certain = new HashMap<PodName, Unlisted>();
        inference.answers.forEach((pod, possible) -> {
            if (possible.size() == 1 && !inference.gaveUp) {
                certain.put(pod, possible.iterator().next());
            }
        });
        return certain;
    }

    private void search(Point point) {
        if (gaveUp || !seen.add(point)) {
            return;
        }
        if (point.answers().size() == changes.arrivals().size()) {
            point.answers()
                    .forEach((pod, answer) ->
                            answers.computeIfAbsent(pod, _ -> new HashSet<>()).add(answer));
            return;
        }
        var held = new ArrayList<>(changes.steady());
        held.addAll(point.unreleased());
        for (NewPod arrival : changes.arrivals()) {
            Unlisted answer = point.answers().get(arrival.entry().name());
            if (answer != null) {
                held.add(arrival.entry().with(answer).running());
            }
        }
        NodeState state = empty.with(held);
        for (NewPod arrival : changes.arrivals()) {
            if (!point.answers().containsKey(arrival.entry().name())) {
                answersFor(arrival, state, List.copyOf(point.unreleased()))
                        .forEach(answer -> search(after(point, arrival, answer)));
            }
        }
    }

    private Set<Unlisted> answersFor(NewPod arrival, NodeState state, List<Allocation> releases) {
        gaveUp |= ++replays > MOST_REPLAYS;
        Allocation listed = arrival.entry().listed();
        boolean hides = arrival.demand().on(state.machine()).hidesResources();
        var found = new HashSet<Unlisted>();
        for (Verdict outcome :
                gaveUp ? List.<Verdict>of() : Admission.possibleOutcomes(state, arrival.demand(), releases)) {
            switch (outcome) {
                case Verdict.Rejected rejected -> gaveUp |= rejected.cause() == RejectionCause.UNMODELLED;
                case Verdict.Admitted replay -> {
                    boolean sameCpus = replay.listed().cpus().equals(listed.cpus());
                    if (sameCpus && (!hides || isSame(replay.listed(), listed))) {
                        found.add(hides ? unlisted(replay) : Unlisted.NOTHING);
                    }
                    // Where devices fall to chance, the listed ones do not tell those of an init container.
                    gaveUp |= hides && sameCpus && !replay.caveats().isEmpty();
                }
            }
        }
        return found;
    }

    /** A release stays open unless the pod took its CPUs, which at worst adds orders that did not happen. */
    private static Point after(Point point, NewPod arrival, Unlisted answer) {
        var known = new HashMap<>(point.answers());
        known.put(arrival.entry().name(), answer);
        CpuSet cpus = arrival.entry().with(answer).running().cpus();
        var unreleased = new HashSet<>(point.unreleased());
        unreleased.removeIf(allocation -> allocation.cpus().intersects(cpus));
        List<MemoryBlock> initMemory = answer.untilStarted().stream()
                .filter(block -> block.bytes() > 0)
                .toList();
        if (!initMemory.isEmpty()) {
            unreleased.add(new Allocation(CpuSet.EMPTY, initMemory, List.of()));
        }
        return new Point(known, unreleased);
    }

    private static boolean isSame(Allocation one, Allocation other) {
        return one.cpus().equals(other.cpus())
                && one.minus(other).memory().isEmpty()
                && other.minus(one).memory().isEmpty()
                && one.devicesBeyond(other).isEmpty()
                && other.devicesBeyond(one).isEmpty();
    }

    private static Unlisted unlisted(Verdict.Admitted replay) {
        return new Unlisted(
                replay.unlisted(), replay.starting().minus(replay.listed()).memory());
    }
}
