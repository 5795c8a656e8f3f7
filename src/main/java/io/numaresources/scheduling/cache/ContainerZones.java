package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodMetadata;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The zones of each of a pod's containers, as its owner sees them. Init containers that have ended are left out. */
public final class ContainerZones {
    private ContainerZones() {}

    /** By the node's report, in the pod's order. Empty if that does not tell. */
    public static Map<String, ZoneSet> reported(PodInfo pod, NodeInfo node) {
        return node.listed(pod)
                .flatMap(entry -> node.expected().map(state -> of(pod.demand(), entry, state.machine())))
                .orElse(Map.of());
    }

    /** If the pod is bound now, and the pods in flight arrive in the order of their binds. */
    public static Map<String, ZoneSet> expected(PodInfo pod, NodeInfo node) {
        NodeState state =
                node.inputs().reading() instanceof Report ? node.expected().orElse(null) : null;
        return state != null && Admission.admit(state, pod.demand()) instanceof Verdict.Admitted placement
                ? of(pod.demand(), listing(pod, placement, state.machine()), state.machine())
                : Map.of();
    }

    /** What an exporter that saw the pod admitted would report once it runs. */
    public static ListedPod listing(PodInfo pod, Verdict.Admitted placement, Machine machine) {
        var zones = new HashMap<String, ZoneSet>();
        List<ContainerDemand> containers = pod.demand().containers();
        for (int i = 0; containers.size() > 1 && i < placement.containers().size(); i++) {
            if (!containers.get(i).runsToCompletion()
                    && !placement.containers().get(i).isEmpty()) {
                zones.put(
                        containers.get(i).name(),
                        machine.zonesOf(placement.containers().get(i)));
            }
        }
        return new ListedPod(
                        pod.name(),
                        pod.uid(),
                        false,
                        placement.listed(),
                        new ListedPod.Unlisted(placement.unlisted(), List.of()))
                .withContainers(zones);
    }

    private static Map<String, ZoneSet> of(PodDemand demand, ListedPod entry, Machine machine) {
        ZoneSet all = machine.zonesOf(entry.listed());
        PodDemand pinned = demand.on(machine);
        var zones = new LinkedHashMap<String, ZoneSet>();
        for (ContainerDemand container : pinned.containers()) {
            if (!container.runsToCompletion()
                    && !all.isEmpty()
                    && (container.holdsOn(machine) || pinned.pinning() == PodDemand.Pinning.AS_A_POD)) {
                zones.put(container.name(), entry.containers().getOrDefault(container.name(), all));
            }
        }
        return zones;
    }

    /** The value of {@link PodMetadata#ZONES_ANNOTATION}, such as "app=0 proxy=0,1". */
    public static String text(Map<String, ZoneSet> zones) {
        String text = zones.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
        return text.length() <= PodMetadata.LONGEST_ZONES
                ? text
                : "*=" + zones.values().stream().reduce(ZoneSet.NONE, ZoneSet::plus);
    }
}
