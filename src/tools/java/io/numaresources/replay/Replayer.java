package io.numaresources.replay;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.replay.Sequence.Create;
import io.numaresources.replay.Sequence.Delete;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The replay of a sequence's pods against the model, in order. The recording corrects the node's state only after a
 * disagreement.
 */
public final class Replayer {
    private record Resident(Map<String, Long> requests, Allocation allocation) {}

    private final Sequence sequence;
    private final Map<String, Resident> residents = new LinkedHashMap<>();
    private NodeState node;

    private Replayer(Sequence sequence) {
        this.sequence = sequence;
        this.node = sequence.emptyNode();
    }

    public static List<Decision> replay(Sequence sequence) {
        var replayer = new Replayer(sequence);
        var decisions = new ArrayList<Decision>();
        for (Sequence.Step step : sequence.steps()) {
            switch (step) {
                case Create create -> decisions.add(replayer.create(create));
                case Delete(var name) -> replayer.delete(name);
            }
        }
        return decisions;
    }

    private Decision create(Create step) {
        delete(step.name());
        List<Verdict> outcomes = outcomes(step, picks(step));
        Optional<Verdict> agreeing = outcomes.stream()
                .filter(outcome ->
                        Comparison.difference(step, node.machine(), outcome).isEmpty())
                .findFirst();
        long endings = outcomes(step, Map.of()).stream()
                .map(outcome -> outcome instanceof Rejected rejected ? rejected.kubeletReason() : "")
                .distinct()
                .count();
        NodeState before = node;
        List<Allocation> held =
                residents.values().stream().map(Resident::allocation).toList();
        if (agreeing.orElse(null) instanceof Admitted admitted) {
            Allocation late = devicesGivenAtStart(step);
            node = node.plusRunning(admitted).plus(late);
            residents.put(
                    step.name(),
                    new Resident(
                            step.pod().on(node.machine()).requests(),
                            admitted.running().plus(late)));
        } else if (agreeing.orElse(null) instanceof Rejected rejected) {
            node = node.after(rejected);
        } else if (step.admitted()) {
            // Follow the kubelet, so that one disagreement does not spoil the rest of the sequence.
            Allocation allocation = RecordedAllocation.of(step);
            node = node.plus(allocation);
            residents.put(
                    step.name(), new Resident(step.pod().on(node.machine()).requests(), allocation));
        }
        return new Decision(
                step,
                before,
                held,
                node,
                endings > 1,
                Comparison.difference(step, node.machine(), agreeing.orElse(outcomes.getFirst())));
    }

    /** A pod that is pinned as a whole gets its devices after its admission, if its containers start. */
    private Allocation devicesGivenAtStart(Create step) {
        return step.pod().on(node.machine()).pinning() == PodDemand.Pinning.AS_A_POD
                ? new Allocation(
                        CpuSet.EMPTY, List.of(), RecordedAllocation.of(step).devices())
                : Allocation.NOTHING;
    }

    private void delete(String name) {
        Resident resident = residents.remove(name);
        if (resident != null) {
            node = node.minus(resident.allocation());
        }
    }

    private List<Verdict> outcomes(Create step, Map<String, List<Devices>> picks) {
        var requested = new HashMap<String, Long>();
        residents.values().forEach(pod -> Quantities.addTo(requested, pod.requests()));
        List<Rejected> tooFull = NodeResourcesFit.rejections(
                sequence.allocatable(), requested, step.pod().on(node.machine()));
        var outcomes = new ArrayList<Verdict>();
        for (Verdict outcome : Admission.outcomes(node, step.pod(), picks)) {
            if (outcome instanceof Admitted admitted && !tooFull.isEmpty()) {
                tooFull.forEach(rejected ->
                        outcomes.add(rejected.abandoning(admitted.starting().memory())));
            } else {
                outcomes.add(outcome);
            }
        }
        return outcomes;
    }

    /** Where the kubelet picks devices at random the model follows the recording, if the rules allow that pick. */
    private static Map<String, List<Devices>> picks(Create step) {
        var picks = new HashMap<String, List<Devices>>();
        List<Allocation> assigned = step.assigned();
        for (int i = 0; step.admitted() && assigned != null && i < assigned.size(); i++) {
            picks.put(step.pod().containers().get(i).name(), assigned.get(i).devices());
        }
        return picks;
    }
}
