package io.numaresources.model.machine;

import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The mapping of zone ids above 63, such as those of GPU memory, into a {@link ZoneSet}. The kubelet aligns nothing on
 * such a machine, so only the zones' order matters: one without CPUs is left out, and one with CPUs gets the next free
 * id.
 */
public final class ZoneIds {
    private ZoneIds() {}

    public static Machine fitted(Machine machine) {
        List<Zone> zones = machine.zones();
        if (zones.stream().allMatch(zone -> zone.id() < Long.SIZE)) {
            return machine;
        }
        SortedMap<Integer, Integer> ids = fitted(
                zones.stream().map(Zone::id).toList(),
                id -> zones.stream()
                        .anyMatch(zone -> zone.id() == id && !zone.cores().isEmpty()));
        int[] kept = IntStream.range(0, zones.size())
                .filter(index -> ids.containsKey(zones.get(index).id()))
                .toArray();
        List<Zone> fitted = IntStream.of(kept)
                .mapToObj(zones::get)
                .map(zone -> new Zone(
                        ids.getOrDefault(zone.id(), zone.id()),
                        zone.cores(),
                        IntStream.of(kept)
                                .filter(index -> index < zone.distances().size())
                                .mapToObj(zone.distances()::get)
                                .toList(),
                        zone.memoryCapacity(),
                        zone.memoryAllocatable()))
                .toList();
        return new Machine(
                machine.policy(), fitted, machine.allocatableCpus(), machine.devices(), machine.kubeletVersion());
    }

    /** The new id of each zone that is kept. The ids must come in ascending order. */
    public static SortedMap<Integer, Integer> fitted(Collection<Integer> ids, IntPredicate hasCpus) {
        var fitted = new TreeMap<Integer, Integer>();
        int next = 0;
        for (int id : ids) {
            if (id < Long.SIZE || hasCpus.test(id)) {
                next = id < Long.SIZE ? id : next;
                if (next == Long.SIZE) {
                    throw new IllegalArgumentException("zone " + id + " has CPUs, and no id below 64 is left for it");
                }
                fitted.put(id, next++);
            }
        }
        return fitted;
    }
}
