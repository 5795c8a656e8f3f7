package io.numaresources.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Taint;
import io.numaresources.health.nodes.Finding;
import io.numaresources.health.nodes.NodeHealth;
import io.numaresources.health.nodes.RestartImpact;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeState;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Zone;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What `kubectl numa nodes` tells of a node. Amounts are whole CPUs, bytes or devices. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeView(
        String name,
        NodeHealth.State state,
        boolean cordoned,
        List<String> taints,
        @Nullable Settings settings,
        List<ZoneUse> zones,
        @Nullable LargestPod largestPod,
        Map<String, Long> stranded,
        List<Finding> faults,
        List<String> atRestartRisk,
        List<String> killedByRestart,
        @Nullable List<PodAllocation> pods) {

    public record Settings(String policy, String scope, Map<String, String> cpuOptions) {
        static Settings of(KubeletPolicy policy) {
            boolean known = policy.alignment() != KubeletPolicy.Alignment.UNKNOWN;
            return new Settings(
                    policy.alignment().text(),
                    known ? policy.scope().name().toLowerCase(Locale.ROOT) : "unknown",
                    known ? new TreeMap<>(policy.cpuOptions()) : Map.of());
        }
    }

    public record ZoneUse(int id, List<Use> resources) {}

    public record Use(String resource, long allocatable, long free) {}

    public static NodeView of(NodeHealth health, ClusterSnapshot cluster, boolean withPods) {
        Optional<NodeInfo> node = cluster.cache().node(health.name());
        Optional<NodeState> state =
                node.filter(_ -> health.state().shouldReport()).flatMap(NodeInfo::expected);
        List<Taint> taints = node.map(found -> found.inputs().node().taints()).orElse(List.of());
        return new NodeView(
                health.name(),
                health.state(),
                taints.stream().anyMatch(NodeMatching::isCordon),
                taints.stream()
                        .filter(taint -> !NodeMatching.isCordon(taint))
                        .map(NodeMatching::text)
                        .toList(),
                state.map(known -> Settings.of(known.machine().policy())).orElse(null),
                state.map(NodeView::zones).orElse(List.of()),
                node.filter(found -> found.unavailable(cluster.now()).isEmpty())
                        .flatMap(open -> LargestPod.on(open, cluster))
                        .orElse(null),
                health.stranded().amounts(),
                health.findings(),
                names(health.restart().atRisk()),
                names(health.restart().killed()),
                withPods ? node.map(PodAllocation::allOn).orElse(List.of()) : null);
    }

    private static List<ZoneUse> zones(NodeState state) {
        return state.machine().zones().stream()
                .map(zone -> new ZoneUse(zone.id(), uses(state, zone)))
                .toList();
    }

    private static List<Use> uses(NodeState state, Zone zone) {
        var resources = new TreeSet<>(Amounts.IN_ORDER);
        resources.add(Quantities.CPU);
        resources.addAll(zone.memoryAllocatable().keySet());
        state.machine().devices().forEach(devices -> resources.add(devices.resource()));
        return resources.stream()
                .map(resource ->
                        new Use(resource, state.allocatable(resource, zone.id()), state.free(resource, zone.id())))
                .filter(use -> use.allocatable() > 0)
                .toList();
    }

    private static List<String> names(List<RestartImpact.Victim> victims) {
        return victims.stream().map(victim -> victim.pod().toString()).toList();
    }
}
