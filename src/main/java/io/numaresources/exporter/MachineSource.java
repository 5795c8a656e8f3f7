package io.numaresources.exporter;

import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Zone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the machine together. The hardware is read again each period, and the settings when the kubelet restarts. */
final class MachineSource {
    /** A kubelet opens its port a little after its socket. */
    private static final Duration KUBELET_START = Duration.ofSeconds(10);

    interface Settings {
        KubeletPolicy read(ApiView.Self node) throws Unreadable;
    }

    private final Sysfs sysfs;
    private final Settings settings;
    private final Duration period;
    private List<Zone> zones = List.of();
    private @Nullable KubeletPolicy policy;
    private @Nullable ExporterProblem problem;
    private Object kubelet = "";
    private Instant kubeletSeen = Instant.MIN;
    private Instant nextReading = Instant.MIN;

    MachineSource(Sysfs sysfs, Settings settings, Duration period) {
        this.sysfs = sysfs;
        this.settings = settings;
        this.period = period;
    }

    /** Gives the machine as it is; {@code kubeletIdentity} changes when the kubelet restarts. */
    Machine read(ApiView.Self node, Object kubeletIdentity, PodResources.Allocatable allocatable, Instant now)
            throws Unreadable {
        if (!kubelet.equals(kubeletIdentity)) {
            kubelet = kubeletIdentity;
            kubeletSeen = now;
            nextReading = now;
            policy = null;
        }
        if (!now.isBefore(nextReading)) {
            zones = sysfs.zones();
            readPolicy(node);
            boolean starting = policy == null && now.isBefore(kubeletSeen.plus(KUBELET_START));
            nextReading = now.plus(starting ? Duration.ofMillis(500) : period);
        }
        return new Machine(
                policy != null ? policy : unknown(allocatable),
                zones.stream().map(zone -> withAllocatable(zone, allocatable)).toList(),
                allocatable.cpus(),
                allocatable.counted(allocatable.devices().keySet()));
    }

    Optional<ExporterProblem> problem() {
        return policy == null ? Optional.ofNullable(problem) : Optional.empty();
    }

    private void readPolicy(ApiView.Self node) {
        // A kubelet's settings change only when it restarts, and a file edited since then is not in force.
        if (policy == null) {
            try {
                policy = settings.read(node);
            } catch (Unreadable e) {
                problem = e.problem();
            }
        }
    }

    /** Only the static managers have anything to hand out, so that much is known without the settings. */
    static KubeletPolicy unknown(PodResources.Allocatable allocatable) {
        return new KubeletPolicy(
                KubeletPolicy.Alignment.UNKNOWN,
                KubeletPolicy.Scope.POD,
                !allocatable.cpus().isEmpty(),
                Map.of(),
                !allocatable.memory().isEmpty(),
                Map.of());
    }

    private static Zone withAllocatable(Zone zone, PodResources.Allocatable allocatable) {
        return new Zone(
                zone.id(),
                zone.cores(),
                zone.distances(),
                zone.memoryCapacity(),
                allocatable.memory().stream()
                        .filter(block -> block.zones().contains(zone.id()))
                        .collect(Collectors.toMap(MemoryBlock::resource, MemoryBlock::bytes, Long::sum)));
    }
}
