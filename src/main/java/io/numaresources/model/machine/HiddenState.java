package io.numaresources.model.machine;

import io.numaresources.model.machine.Allocation.MemoryBlock;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the exporter knows of the kubelet's state, beyond what each pod holds.
 *
 * @param unlistedCpus by zone id, the most CPUs that are held by init containers whose pods' entries do not tell them;
 *     empty if the kubelet's metrics were not read
 * @param memoryGroups by zone id, the sets of zones that the memory manager may take the zone to be tied to; only for
 *     zones that have been pinned in two ways since they were last empty
 * @param leakedMemory what the memory manager may count as used in a zone, though no pod holds it
 */
public record HiddenState(
        Map<Integer, Integer> unlistedCpus, Map<Integer, Set<ZoneSet>> memoryGroups, List<MemoryBlock> leakedMemory) {
    public static final HiddenState NONE = new HiddenState(Map.of(), Map.of(), List.of());

    public HiddenState {
        unlistedCpus = Map.copyOf(unlistedCpus);
        memoryGroups = Map.copyOf(memoryGroups);
        leakedMemory = List.copyOf(leakedMemory);
    }
}
