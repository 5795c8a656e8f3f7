package io.numaresources.operator.topology;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.health.nodes.ClusterHealth;
import io.numaresources.health.nodes.NodeFault;
import io.numaresources.health.nodes.NodeHealth;
import io.numaresources.k8s.Quantities;
import java.time.InstantSource;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The nodes' health as gauges, which are NaN while it is unknown. No label names a node, a pod or a device. */
final class TopologyMetrics {
    private final MeterRegistry registry;
    private volatile @Nullable ClusterHealth health;

    TopologyMetrics(MeterRegistry registry, InstantSource clock) {
        this.registry = registry;
        for (NodeHealth.State state : NodeHealth.State.values()) {
            gauge("nodes", "Nodes in each state", all -> all.count(state), "state", state.name());
        }
        for (NodeFault fault : NodeFault.values()) {
            gauge(
                    "faults",
                    "Nodes with each fault",
                    all -> all.faults().getOrDefault(fault, 0L),
                    "reason",
                    fault.name());
        }
        gauge(
                "report.lag.seconds",
                "The longest that a report has now failed to cover a bound pod",
                all -> all.reportLag(clock.instant()).toSeconds());
        gauge("refused.pods", "Pods of any scheduler that kubelets recently refused", ClusterHealth::rejections);
        gauge(
                "restart.risk.pods",
                "Pods that a kubelet restart would kill",
                all -> all.atRestartRisk().size());
        gauge(
                "restart.killed.pods",
                "Pods that kubelet restarts recently killed",
                all -> all.killedByRestart().size());
        gauge("stranded.cpus", "Free CPUs that no pod can hold", all -> all.stranded("cpu"::equals));
        gauge("stranded.memory.bytes", "Free memory in zones with no CPUs left", all -> all.stranded("memory"::equals));
        gauge(
                "stranded.hugepages.bytes",
                "Free huge pages in zones with no CPUs or memory left",
                all -> all.stranded(Quantities::isHugePages));
        gauge(
                "stranded.devices",
                "Free devices in zones with no CPUs or memory left",
                all -> all.stranded(resource -> resource.contains("/")));
    }

    void show(@Nullable ClusterHealth latest) {
        health = latest;
    }

    private void gauge(String name, String description, ToLongFunction<ClusterHealth> value, String... tags) {
        Gauge.builder("numa.topology." + name, () -> {
                    ClusterHealth latest = health;
                    return latest == null ? Double.NaN : (double) value.applyAsLong(latest);
                })
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
