package io.numaresources.kubelet.cpumanager;

import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Machine;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A machine's CPUs, as they nest in cores, zones and sockets.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/topology/topology.go">topology.go</a>
 */
public final class CpuTopology {
    public final CpuSet allocatable;
    /** The zones that have CPUs. */
    final long zones;

    public final int threadsPerCore;
    /** Reserved CPUs included. */
    final ResourcePools capacity;
    /** Zones or sockets, whichever are fewer. */
    final Level outer;

    final Level inner;
    final Level cores;
    private final Level byZone;
    private final Level bySocket;

    /** By socket, the zones that have its CPUs. */
    private final long[] zonesOfSocket;

    private final CpuSet onReservedCores;

    /** One level of the hierarchy. Its units are numbered in the order of the kubelet's ids for them. */
    static final class Level {
        final int[] unitOfCpu;
        final int[][] cpusOfUnit;
        /** How many free CPUs make the kubelet take a unit to be wholly free. */
        final int[] fullSize;
        /** The units one level down. */
        final int[][] parts;

        private Level(int[] unitOfCpu, int units, IntUnaryOperator fullSize, int[] partOfCpu) {
            this.unitOfCpu = unitOfCpu;
            var members = new IntStream.Builder[units];
            Arrays.setAll(members, _ -> IntStream.builder());
            for (int cpu = 0; cpu < unitOfCpu.length; cpu++) {
                if (unitOfCpu[cpu] >= 0) {
                    members[unitOfCpu[cpu]].add(cpu);
                }
            }
            this.cpusOfUnit =
                    Arrays.stream(members).map(cpus -> cpus.build().toArray()).toArray(int[][]::new);
            this.fullSize = Arrays.stream(cpusOfUnit)
                    .mapToInt(cpus -> fullSize.applyAsInt(cpus.length))
                    .toArray();
            this.parts = Arrays.stream(cpusOfUnit)
                    .map(cpus -> partOfCpu.length == 0
                            ? partOfCpu
                            : Arrays.stream(cpus)
                                    .map(cpu -> partOfCpu[cpu])
                                    .distinct()
                                    .sorted()
                                    .toArray())
                    .toArray(int[][]::new);
        }
    }

    private record PlacedCore(int zone, int socket, CpuSet threads) {}

    /** It reads only the zones' ids and cores, and the allocatable CPUs. */
    public CpuTopology(Machine machine) {
        int zoneSlots = Long.SIZE - Long.numberOfLeadingZeros(machine.zoneIds().bits());
        List<PlacedCore> all = machine.zones().stream()
                .flatMap(zone ->
                        zone.cores().stream().map(core -> new PlacedCore(zone.id(), core.socket(), core.threads())))
                .filter(core -> !core.threads().isEmpty())
                .sorted(Comparator.comparingInt(
                        core -> core.threads().toBitSet().nextSetBit(0)))
                .toList();
        int[] socketIds =
                all.stream().mapToInt(PlacedCore::socket).distinct().sorted().toArray();
        CpuSet present = CpuSet.of(
                all.stream().flatMapToInt(core -> core.threads().stream()).toArray());
        int[] coreOf = new int[present.toBitSet().length()];
        Arrays.fill(coreOf, -1);
        int[] zoneOf = coreOf.clone();
        int[] socketOf = coreOf.clone();
        var sizes = new long[zoneSlots];
        var sharingWithReserved = new BitSet();
        for (int index = 0; index < all.size(); index++) {
            PlacedCore core = all.get(index);
            boolean reserved = !machine.allocatableCpus().containsAll(core.threads());
            for (int cpu : core.threads().stream().toArray()) {
                coreOf[cpu] = index;
                zoneOf[cpu] = core.zone();
                socketOf[cpu] = Arrays.binarySearch(socketIds, core.socket());
                sizes[core.zone()]++;
                sharingWithReserved.set(cpu, reserved);
            }
        }
        this.allocatable = machine.allocatableCpus().intersection(present);
        this.onReservedCores = CpuSet.copyOf(sharingWithReserved);
        this.capacity = ResourcePools.byZone(sizes);
        this.zones = capacity.zones();
        // The kubelet takes all cores to be of the average size, and all sockets too.
        int perCore = Math.max(1, present.size() / Math.max(1, all.size()));
        int perSocket = present.size() / Math.max(1, socketIds.length);
        boolean zonesOutside = socketIds.length >= Long.bitCount(zones);
        this.zonesOfSocket = new long[socketIds.length];
        all.forEach(core -> zonesOfSocket[Arrays.binarySearch(socketIds, core.socket())] |= 1L << core.zone());
        this.bySocket = new Level(socketOf, socketIds.length, _ -> perSocket, zonesOutside ? coreOf : zoneOf);
        this.byZone = new Level(zoneOf, zoneSlots, size -> size, zonesOutside ? socketOf : coreOf);
        this.threadsPerCore = perCore;
        this.outer = zonesOutside ? byZone : bySocket;
        this.inner = zonesOutside ? bySocket : byZone;
        this.cores = new Level(coreOf, all.size(), _ -> perCore, new int[0]);
    }

    /** The CPUs must be the machine's. */
    public long[] countByZone(CpuSet cpus) {
        var counts = new long[byZone.cpusOfUnit.length];
        BitSet ids = cpus.toBitSet();
        for (int cpu = ids.nextSetBit(0); cpu >= 0; cpu = ids.nextSetBit(cpu + 1)) {
            counts[byZone.unitOfCpu[cpu]]++;
        }
        return counts;
    }

    CpuSet within(CpuSet cpus, long someZones) {
        BitSet ids = cpus.toBitSet();
        for (int cpu = ids.nextSetBit(0); cpu >= 0; cpu = ids.nextSetBit(cpu + 1)) {
            if ((someZones >>> byZone.unitOfCpu[cpu] & 1) == 0) {
                ids.clear(cpu);
            }
        }
        return CpuSet.copyOf(ids);
    }

    /** Those on the sockets that these zones are part of. */
    CpuSet onSocketsOf(CpuSet cpus, long someZones) {
        return CpuSet.of(cpus.stream()
                .filter(cpu -> (zonesOfSocket[bySocket.unitOfCpu[cpu]] & someZones) != 0)
                .toArray());
    }

    /** Whether the zones lie on as few sockets as that many zones need, on a machine whose sockets are alike. */
    boolean isSocketAligned(long someZones, int leastWidth) {
        int zonesPerSocket = Long.bitCount(zones) / zonesOfSocket.length;
        long sockets = Arrays.stream(zonesOfSocket)
                .filter(own -> (own & someZones) != 0)
                .count();
        return zonesPerSocket > 0 && sockets == Math.ceilDiv(leastWidth, zonesPerSocket);
    }

    /** What {@code full-pcpus-only} counts as free: it leaves out the siblings of reserved CPUs. */
    public int onUnreservedCores(CpuSet free) {
        return free.minus(onReservedCores).size();
    }
}
