package io.numaresources.exporter;

import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ExporterProblem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The source of the node's {@link Machine}. It reads the hardware again each period, and the settings when the kubelet
 * restarts.
 */
final class MachineSource {
    /** A kubelet opens its port a little after its socket. */
    private static final Duration KUBELET_START = Duration.ofSeconds(10);

    private static final Duration RETRY = Duration.ofSeconds(5);

    /** The kubelet forgets a device plugin that has been away for five minutes. */
    private static final Duration PLUGIN_GRACE = Duration.ofMinutes(5);

    interface Settings {
        /** While {@code starting}, a kubelet that does not answer is no reason to trust a lesser source. */
        KubeletPolicy read(NodeObjects.Self node, boolean starting) throws UnreadableSourceException;
    }

    private record Built(PodResources.Allocatable allocatable, Machine machine) {}

    private final Sysfs sysfs;
    private final Settings settings;
    private final Duration period;
    private List<Zone> zones = List.of();
    private @Nullable KubeletPolicy policy;
    private @Nullable ExporterProblem problem;
    private @Nullable Built last;
    /** When each device resource was last listed by the kubelet or offered by the Node. */
    private final Map<String, Instant> deviceResources = new TreeMap<>();

    private Instant kubeletStarted = Instant.MIN;
    private Instant nextReading = Instant.MIN;

    MachineSource(Sysfs sysfs, Settings settings, Duration period) {
        this.sysfs = sysfs;
        this.settings = settings;
        this.period = period;
    }

    /** A rebooted kubelet rejects pods for the devices that it had, and lists none until their plugin is back. */
    void remember(Machine earlier, Instant now) {
        earlier.devices().forEach(devices -> deviceResources.put(devices.resource(), now));
    }

    Machine read(NodeObjects.Self node, Instant started, PodResources.Allocatable allocatable, Instant now)
            throws UnreadableSourceException {
        if (!kubeletStarted.equals(started)) {
            kubeletStarted = started;
            nextReading = now;
            policy = null;
        }
        if (!now.isBefore(nextReading)) {
            zones = sysfs.zones();
            boolean starting = now.isBefore(started.plus(KUBELET_START));
            readPolicy(node, starting);
            nextReading = now.plus(policy != null ? period : starting ? Duration.ofMillis(500) : RETRY);
            last = null;
        }
        node.extendedResources().forEach(resource -> deviceResources.replace(resource, now));
        if (last == null
                || !last.allocatable().equals(allocatable)
                || !last.machine().kubeletVersion().equals(node.kubeletVersion())) {
            last = new Built(allocatable, build(allocatable, now).withKubelet(node.kubeletVersion()));
        }
        return last.machine();
    }

    private Machine build(PodResources.Allocatable allocatable, Instant now) {
        return new Machine(
                policy != null ? policy : unknown(allocatable),
                zones.stream().map(zone -> withAllocatable(zone, allocatable)).toList(),
                allocatable.cpus(),
                devices(allocatable, now));
    }

    /** A resource with no healthy device left stays, as the Node goes on offering it for some seconds. */
    private List<Devices> devices(PodResources.Allocatable allocatable, Instant now) {
        var devices = new ArrayList<>(allocatable.counted(allocatable.devices().keySet()));
        Set<String> present = devices.stream().map(Devices::resource).collect(Collectors.toSet());
        present.forEach(resource -> deviceResources.put(resource, now));
        deviceResources.values().removeIf(seen -> seen.plus(PLUGIN_GRACE).isBefore(now));
        deviceResources.keySet().stream()
                .filter(resource -> !present.contains(resource))
                .forEach(resource -> devices.add(new Devices(resource, ZoneSet.NONE, 0)));
        return devices;
    }

    Optional<ExporterProblem> problem() {
        return policy == null ? Optional.ofNullable(problem) : Optional.empty();
    }

    private void readPolicy(NodeObjects.Self node, boolean starting) {
        // A kubelet's settings change only when it restarts, and a file edited since then is not in force.
        if (policy == null) {
            try {
                policy = settings.read(node, starting);
            } catch (UnreadableSourceException e) {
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
