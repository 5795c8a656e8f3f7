package io.numaresources.scheduling.cache;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.UnhealthyDevices;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A pool of recent values. Most nodes of a cluster are alike, and so are most pods, so equal ones share one value and
 * the work on it.
 */
final class Interner {
    private static final int MOST_OF_A_KIND = 1_024;

    private record Hardware(Machine machine, UnhealthyDevices unhealthy) {}

    /** Machines of one model differ by a few pages of memory, and are mostly their CPUs. */
    private record Cpus(Map<Integer, List<Zone.Core>> coresByZone, CpuSet allocatable) {}

    private final Map<List<Zone.Core>, List<Zone.Core>> cores = byLastUse();
    private final Map<Cpus, NodeState> byCpus = byLastUse();
    private final Map<PodDemand, PodDemand> demands = byLastUse();
    private final Map<Machine, Machine> machines = byLastUse();
    private final Map<Hardware, NodeState> emptyStates = byLastUse();

    PodDemand demand(PodDemand demand) {
        return shared(demands, demand, Function.identity());
    }

    Machine machine(Machine machine) {
        List<Zone> zones = machine.zones().stream()
                .map(zone -> zone.with(shared(cores, zone.cores(), Function.identity())))
                .toList();
        return shared(
                machines,
                new Machine(
                        machine.policy(),
                        zones,
                        machine.allocatableCpus(),
                        machine.devices(),
                        machine.kubeletVersion()),
                Function.identity());
    }

    NodeState emptyState(Machine machine, NodeSummary node) {
        return shared(
                emptyStates,
                new Hardware(
                        machine.withKubelet(node.kubeletVersion()),
                        UnhealthyDevices.missingFrom(machine, node.capacity())),
                hardware -> withTheCpusOf(machine).emptyOn(strictIfUnknown(hardware.machine()), hardware.unhealthy()));
    }

    private NodeState withTheCpusOf(Machine machine) {
        var cpus = new Cpus(
                machine.zones().stream().collect(Collectors.toMap(Zone::id, Zone::cores)), machine.allocatableCpus());
        return shared(byCpus, cpus, _ -> NodeState.of(machine, List.of()));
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
