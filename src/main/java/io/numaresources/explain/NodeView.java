package io.numaresources.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Quantities;
import io.numaresources.health.Finding;
import io.numaresources.health.NodeHealth;
import io.numaresources.health.Restart;
import io.numaresources.placement.NodeLedger;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.Zone;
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
        @Nullable Settings settings,
        List<ZoneUse> zones,
        @Nullable LargestPod largestPod,
        Map<String, Long> stranded,
        List<Finding> faults,
        List<String> atRestartRisk,
        List<String> killedByRestart,
        @Nullable List<Holder> pods) {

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

    public static NodeView of(NodeHealth health, Snapshot cluster, boolean withPods) {
        Optional<NodeLedger> node = cluster.ledger().node(health.name());
        Optional<NodeState> state =
                node.filter(_ -> health.state().shouldReport()).flatMap(NodeLedger::expected);
        return new NodeView(
                health.name(),
                health.state(),
                state.map(known -> Settings.of(known.machine().policy())).orElse(null),
                state.map(NodeView::zones).orElse(List.of()),
                node.filter(found -> found.closure(cluster.now()).isEmpty())
                        .flatMap(open -> LargestPod.on(open, cluster))
                        .orElse(null),
                health.stranded().amounts(),
                health.findings(),
                names(health.restart().atRisk()),
                names(health.restart().killed()),
                withPods ? node.map(Holder::allOn).orElse(List.of()) : null);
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

    private static List<String> names(List<Restart.Victim> victims) {
        return victims.stream().map(victim -> victim.pod().toString()).toList();
    }
}
