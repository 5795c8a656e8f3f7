package io.numaresources.reporting;

import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * An upper bound on the CPUs of init containers that no replay has told, from the kubelet's own count of allocated CPUs
 * in each zone. That count lags behind releases, so the lowest reading stands.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/policy_static.go">policy_static.go</a>
 */
final class UnlistedCpus {
    private Set<String> measuredPods = Set.of();
    private Map<Integer, Integer> bounds = Map.of();

    /**
     * Takes a reading.
     *
     * @param unknownPods the uids of the pods whose init containers' CPUs are not known
     * @param known CPUs that were surely allocated when it was taken
     */
    void measure(Machine machine, Set<String> unknownPods, Map<Integer, Integer> allocatedByZone, CpuSet known) {
        Map<Integer, Integer> earlier = byZone(unknownPods);
        var next = new HashMap<Integer, Integer>();
        for (Zone zone : machine.zones()) {
            int rest = allocatedByZone.getOrDefault(zone.id(), 0)
                    - zone.cpus().intersection(known).size();
            if (rest < 0) {
                return;
            }
            next.put(zone.id(), Math.min(rest, earlier.getOrDefault(zone.id(), rest)));
        }
        measuredPods = unknownPods;
        bounds = next;
    }

    /** Empty unless a reading was taken after all of these pods were admitted. */
    Map<Integer, Integer> byZone(Set<String> unknownPods) {
        return !unknownPods.isEmpty() && measuredPods.containsAll(unknownPods) ? bounds : Map.of();
    }

    static ZoneSet zonesWithAny(Map<Integer, Integer> bounds) {
        return ZoneSet.of(bounds.entrySet().stream()
                .filter(zone -> zone.getValue() > 0)
                .mapToInt(Map.Entry::getKey)
                .toArray());
    }
}
