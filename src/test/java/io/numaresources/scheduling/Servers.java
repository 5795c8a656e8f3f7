package io.numaresources.scheduling;

import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The machines of the benchmarks: two zones of 64 CPUs and about 256 GiB. */
public final class Servers {
    public static final int ALLOCATABLE_CPUS = 126;
    public static final long ALLOCATABLE_MEMORY = 500L << 30;

    private Servers() {}

    /** As in a real fleet, no two have quite the same memory, so the cache can share nothing between them. */
    public static Machine next(Random random) {
        return new Machine(
                new KubeletPolicy(Alignment.SINGLE_NUMA_NODE, Scope.CONTAINER, true, Map.of(), true, Map.of()),
                List.of(zone(0, random), zone(1, random)),
                CpuSet.parse("1-63,65-127"),
                List.of());
    }

    /** In the words of {@link PodShapes}: a Guaranteed pod of 2 to 14 CPUs that a server is already running. */
    public static String resident(Random random) {
        return (2 + random.nextInt(13)) + " memory=" + (1 + random.nextInt(32)) + "Gi";
    }

    /** The pod of this number among all the different ones that arrive. */
    public static String arrival(int kind) {
        return (2 + kind % 4 * 2) + " memory=" + (1024 + kind) + "Mi";
    }

    private static Zone zone(int id, Random random) {
        Map<String, Long> memory = Map.of("memory", (256L << 30) - 4096L * random.nextInt(100_000));
        return Machines.zone(id, 32, memory, memory);
    }
}
