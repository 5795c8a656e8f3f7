package io.numaresources.kubelet.pod;

import io.numaresources.k8s.Quantities;
import io.numaresources.model.machine.Machine;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What one container asks of the kubelet's resource managers. A request for 0 is kept, because it still counts as a
 * request when the kubelet aligns the container.
 *
 * @param exclusiveCpus 0 unless the pod is Guaranteed and the count is whole
 * @param pinnedMemory bytes of {@code memory} and {@code hugepages-*}; empty unless the pod is Guaranteed
 * @param extended the extended resources, which are devices on a node that has a plugin for them
 * @param fractionalBytes the pinned memory is no whole number of bytes, as with {@code 1.1Gi}
 */
public record ContainerDemand(
        String name,
        Kind kind,
        int exclusiveCpus,
        Map<String, Long> pinnedMemory,
        Map<String, Long> extended,
        boolean fractionalBytes) {

    public enum Kind {
        INIT,
        SIDECAR,
        APP
    }

    public ContainerDemand {
        pinnedMemory = Map.copyOf(pinnedMemory);
        extended = Map.copyOf(extended);
    }

    /** Later containers of the pod may reuse what such a container was given. */
    public boolean runsToCompletion() {
        return kind == Kind.INIT;
    }

    /** Whether this machine's kubelet pins any of it. */
    public boolean holdsOn(Machine machine) {
        return (machine.policy().staticCpus() && exclusiveCpus > 0)
                || (machine.policy().staticMemory() && !pinnedMemory.isEmpty())
                || machine.devices().stream()
                        .anyMatch(devices ->
                                !devices.zones().isEmpty() && extended.getOrDefault(devices.resource(), 0L) > 0);
    }

    /** Keeps the requests for 0. */
    ContainerDemand without(Set<String> resources) {
        var left = new HashMap<>(extended);
        left.entrySet().removeIf(request -> request.getValue() > 0 && resources.contains(request.getKey()));
        return new ContainerDemand(name, kind, exclusiveCpus, pinnedMemory, left, fractionalBytes);
    }

    /** All that it would hold, in whole CPUs, bytes or devices, without the requests for 0. */
    public Map<String, Long> amounts() {
        var amounts = new HashMap<>(pinnedMemory);
        amounts.putAll(extended);
        amounts.put(Quantities.CPU, (long) exclusiveCpus);
        amounts.values().removeIf(amount -> amount == 0);
        return amounts;
    }
}
