package io.numaresources.reporting;

import io.numaresources.admission.Admission;
import io.numaresources.admission.ContainerDemand;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Verdict;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.ListedPod.Unlisted;
import io.numaresources.topology.Machine;
import io.numaresources.topology.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Works out what a new pod's init containers hold, which the kubelet does not list. It replays the admission in each
 * state that the node may have been in, and believes the replays that give exactly what the kubelet does list.
 */
final class InitInference {
    /** Each neighbour that came, went or started at about the same time doubles the states to try. */
    private static final int MOST_NEIGHBOURS = 8;

    private record Either(Holding one, Holding other) {}

    private InitInference() {}

    /** Fills in the pods of {@code next} that {@code previous} did not identify. */
    static void complete(
            Machine machine,
            Map<PodName, ListedPod> previous,
            Map<PodName, ListedPod> next,
            Map<PodName, PodFacts> api) {
        List<PodFacts> open = new ArrayList<>(api.values().stream()
                .filter(pod -> {
                    ListedPod entry = next.get(pod.name());
                    return entry != null
                            && pod.uid().equals(entry.uid())
                            && entry.unlisted() == null
                            && !isIn(previous, entry)
                            && pod.demand().holdsOn(machine)
                            && pod.demand().containers().stream()
                                    .anyMatch(container -> container.kind() == ContainerDemand.Kind.INIT);
                })
                .toList());
        // One pod's answer may be what the next one's replay lacks.
        boolean progress = true;
        while (progress) {
            progress = open.removeIf(pod -> {
                Optional<Unlisted> found = infer(machine, pod, previous, next, api);
                found.ifPresent(unlisted -> next.computeIfPresent(pod.name(), (_, entry) -> entry.with(unlisted)));
                return found.isPresent();
            });
        }
    }

    private static Optional<Unlisted> infer(
            Machine machine,
            PodFacts pod,
            Map<PodName, ListedPod> previous,
            Map<PodName, ListedPod> next,
            Map<PodName, PodFacts> api) {
        var certain = new ArrayList<Holding>();
        var doubtful = new ArrayList<Either>();
        Holding listed = Holding.NOTHING;
        CpuSet others = CpuSet.EMPTY;
        for (ListedPod entry : next.values()) {
            if (entry.name().equals(pod.name())) {
                listed = entry.listed();
                continue;
            }
            others = others.plus(entry.running().cpus());
            PodFacts neighbour = api.get(entry.name());
            if (neighbour == null || neighbour.terminating() || !isIn(previous, entry)) {
                doubtful.add(new Either(Holding.NOTHING, entry.starting()));
            } else if (neighbour.stage() == PodFacts.Stage.STARTED) {
                certain.add(entry.running());
            } else {
                doubtful.add(new Either(entry.running(), entry.starting()));
            }
        }
        previous.values().stream()
                .filter(entry -> entry.uid() != null && !isIn(next, entry))
                .forEach(entry -> doubtful.add(new Either(Holding.NOTHING, entry.running())));
        doubtful.removeIf(either -> either.one().equals(either.other()) && certain.add(either.one()));
        if (doubtful.size() > MOST_NEIGHBOURS) {
            return Optional.empty();
        }

        NodeState base = NodeState.of(machine, certain);
        Set<Unlisted> answers = new HashSet<>();
        for (int choice = 0; choice < 1 << doubtful.size(); choice++) {
            NodeState state = base;
            for (int i = 0; i < doubtful.size(); i++) {
                state = state.plus(
                        (choice >> i & 1) == 0
                                ? doubtful.get(i).one()
                                : doubtful.get(i).other());
            }
            if (Admission.admit(state, pod.demand()) instanceof Verdict.Admitted replay
                    && replay.caveats().isEmpty()
                    && isSame(replay.listed(), listed)
                    && !replay.running().cpus().intersects(others)) {
                answers.add(unlisted(replay));
            }
        }
        return answers.size() == 1 ? answers.stream().findAny() : Optional.empty();
    }

    private static boolean isIn(Map<PodName, ListedPod> pods, ListedPod entry) {
        ListedPod found = pods.get(entry.name());
        return found != null && found.uid() != null && found.uid().equals(entry.uid());
    }

    private static boolean isSame(Holding one, Holding other) {
        return one.cpus().equals(other.cpus())
                && beyond(one.memory(), other.memory()).isEmpty()
                && beyond(other.memory(), one.memory()).isEmpty()
                && devicesBeyond(one, other).isEmpty()
                && devicesBeyond(other, one).isEmpty();
    }

    private static Unlisted unlisted(Verdict.Admitted replay) {
        Holding listed = replay.listed();
        return new Unlisted(
                new Holding(
                        replay.running().cpus().minus(listed.cpus()),
                        List.of(),
                        devicesBeyond(replay.running(), listed)),
                beyond(replay.starting().memory(), listed.memory()));
    }

    private static <T> List<T> beyond(List<T> all, List<T> some) {
        var rest = new ArrayList<>(all);
        some.forEach(rest::remove);
        return rest;
    }

    private static List<Devices> devicesBeyond(Holding all, Holding some) {
        var counts = new HashMap<Devices, Integer>();
        all.devices().forEach(held -> counts.merge(kind(held), held.count(), Integer::sum));
        some.devices().forEach(held -> counts.merge(kind(held), -held.count(), Integer::sum));
        return all.devices().stream()
                .map(InitInference::kind)
                .distinct()
                .map(kind -> new Devices(kind.resource(), kind.zones(), counts.getOrDefault(kind, 0)))
                .filter(rest -> rest.count() > 0)
                .toList();
    }

    private static Devices kind(Devices devices) {
        return new Devices(devices.resource(), devices.zones(), 0);
    }
}
