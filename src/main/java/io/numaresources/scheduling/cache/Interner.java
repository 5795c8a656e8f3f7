package io.numaresources.scheduling.cache;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.UnhealthyDevices;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A pool of recent values. Most nodes of a cluster are alike, and so are most pods, so equal ones share one value and
 * the work on it.
 */
final class Interner {
    private static final int MOST_OF_A_KIND = 1_024;

    private record Hardware(Machine machine, UnhealthyDevices unhealthy) {}

    private final Map<PodDemand, PodDemand> demands = byLastUse();
    private final Map<Machine, Machine> machines = byLastUse();
    private final Map<Hardware, NodeState> emptyStates = byLastUse();

    PodDemand demand(PodDemand demand) {
        return shared(demands, demand, Function.identity());
    }

    Machine machine(Machine machine) {
        return shared(machines, machine, Function.identity());
    }

    NodeState emptyState(Machine machine, NodeSummary node) {
        return shared(
                emptyStates,
                new Hardware(
                        machine.withKubelet(node.kubeletVersion()),
                        UnhealthyDevices.missingFrom(machine, node.capacity())),
                hardware -> NodeState.of(strictIfUnknown(hardware.machine()), hardware.unhealthy(), List.of()));
    }

    /** A kubelet whose settings are unknown may hand out only whole cores. */
    private static Machine strictIfUnknown(Machine machine) {
        KubeletPolicy policy = machine.policy();
        if (policy.alignment() != KubeletPolicy.Alignment.UNKNOWN) {
            return machine;
        }
        return new Machine(
                new KubeletPolicy(
                        policy.alignment(),
                        policy.scope(),
                        policy.staticCpus(),
                        Map.of(KubeletPolicy.FULL_PCPUS_ONLY, "true"),
                        policy.staticMemory(),
                        policy.topologyOptions()),
                machine.zones(),
                machine.allocatableCpus(),
                machine.devices(),
                machine.kubeletVersion());
    }

    private static <K, V> Map<K, V> byLastUse() {
        return new LinkedHashMap<>(16, 0.75f, true);
    }

    private static <K, V> V shared(Map<K, V> values, K key, Function<K, V> make) {
        synchronized (values) {
            V value = values.computeIfAbsent(key, make);
            if (values.size() > MOST_OF_A_KIND) {
                values.remove(values.keySet().iterator().next());
            }
            return value;
        }
    }
}
