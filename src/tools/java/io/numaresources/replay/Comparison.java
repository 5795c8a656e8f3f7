package io.numaresources.replay;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.ContainerDemand.Kind;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.Machine;
import io.numaresources.replay.Sequence.Create;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The comparison of a verdict with the kubelet's: the reason of a rejection, and all that each container was given. */
final class Comparison {
    private Comparison() {}

    static Optional<String> difference(Create step, Machine machine, Verdict verdict) {
        return switch (verdict) {
            case Rejected rejected -> {
                boolean same = !step.admitted()
                        && (step.reason().isEmpty() || step.reason().equals(rejected.kubeletReason()));
                yield same
                        ? Optional.empty()
                        : Optional.of(kubelet(step) + ", the model refuses it with " + rejected.kubeletReason() + ": "
                                + rejected.message());
            }
            case Admitted admitted ->
                step.admitted()
                        ? placement(step, machine, admitted)
                        : Optional.of(kubelet(step) + ", the model admits it");
        };
    }

    private static String kubelet(Create step) {
        return step.admitted()
                ? "the kubelet admitted it"
                : "the kubelet refused it" + (step.reason().isEmpty() ? "" : " with " + step.reason());
    }

    private static Optional<String> placement(Create step, Machine machine, Admitted admitted) {
        boolean devicesComeLater = step.pod().on(machine).pinning() == PodDemand.Pinning.AS_A_POD;
        List<Allocation> assigned = step.assigned();
        List<Allocation> onceRunning = step.onceRunning();
        for (int i = 0; i < admitted.containers().size(); i++) {
            ContainerDemand container = step.pod().containers().get(i);
            Allocation given = admitted.containers().get(i);
            List<Devices> devices =
                    devicesComeLater && onceRunning != null ? onceRunning.get(i).devices() : given.devices();
            var kept =
                    new Allocation(given.cpus(), container.kind() == Kind.INIT ? List.of() : given.memory(), devices);
            if (assigned != null && !describe(assigned.get(i)).equals(describe(given))) {
                return Optional.of(contrast("gave", container, assigned.get(i), given));
            }
            if (onceRunning != null && !describe(onceRunning.get(i)).equals(describe(kept))) {
                return Optional.of(contrast("left", container, onceRunning.get(i), kept));
            }
        }
        return Optional.empty();
    }

    private static String contrast(String verb, ContainerDemand container, Allocation recorded, Allocation modelled) {
        return "the kubelet " + verb + " container " + container.name() + " " + describe(recorded) + ", the model "
                + describe(modelled);
    }

    /** Equal for equal allocations, in whatever order their parts are listed. */
    private static String describe(Allocation allocation) {
        var parts = new ArrayList<String>();
        if (!allocation.cpus().isEmpty()) {
            parts.add("CPUs " + allocation.cpus());
        }
        allocation.memory().stream()
                .map(block -> Quantities.format(block.resource(), block.bytes()) + " " + block.resource() + " in zone "
                        + block.zones())
                .sorted()
                .forEach(parts::add);
        allocation.devices().stream()
                .collect(Collectors.groupingBy(
                        some -> some.resource() + (some.zones().isEmpty() ? " in no zone" : " in zone " + some.zones()),
                        TreeMap::new,
                        Collectors.summingInt(Devices::count)))
                .forEach((pool, count) -> parts.add(count + " " + pool));
        return "[" + String.join("; ", parts) + "]";
    }
}
