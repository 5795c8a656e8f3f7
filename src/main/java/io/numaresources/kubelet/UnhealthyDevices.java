package io.numaresources.kubelet;

import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.Machine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Devices that cannot be handed out. They still count when the kubelet works out how few zones a request ought to need.
 *
 * @param unlocated counts by resource of those whose zones are not known; the pod-resources API omits them
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/devicemanager/topology_hints.go">topology_hints.go</a>
 */
public record UnhealthyDevices(List<Devices> located, Map<String, Long> unlocated) {
    public static final UnhealthyDevices NONE = new UnhealthyDevices(List.of(), Map.of());

    public UnhealthyDevices {
        located = List.copyOf(located);
        unlocated = Map.copyOf(unlocated);
    }

    /** Those that the Node's {@code status.capacity} counts and the machine lacks. */
    public static UnhealthyDevices missingFrom(Machine machine, Map<String, Long> capacity) {
        var missing = new HashMap<String, Long>();
        for (Devices healthy : machine.devices()) {
            String resource = healthy.resource();
            missing.put(
                    resource, missing.getOrDefault(resource, capacity.getOrDefault(resource, 0L)) - healthy.count());
        }
        missing.values().removeIf(count -> count <= 0);
        return new UnhealthyDevices(List.of(), missing);
    }
}
