package io.numaresources.admission;

import io.numaresources.admission.Verdict.Admitted;
import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.HiddenState;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.Machine;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a kubelet's resource managers have left, whoever holds the rest. Immutable, and equal by value. */
public final class NodeState {
    private final Layout layout;
    private final CpuSet freeCpus;
    private final MemoryTable memory;
    private final long[] freeDevices;

    private final HiddenState hidden;
    private final boolean cpuIdsKnown;

    private NodeState(
            Layout layout,
            CpuSet freeCpus,
            MemoryTable memory,
            long[] freeDevices,
            HiddenState hidden,
            boolean cpuIdsKnown) {
        this.layout = layout;
        this.freeCpus = freeCpus;
        this.memory = memory;
        this.freeDevices = freeDevices;
        this.hidden = hidden;
        this.cpuIdsKnown = cpuIdsKnown;
    }

    /** Holdings may overlap or exceed the machine: free amounts stop at 0. */
    public static NodeState of(Machine machine, Collection<Holding> holdings) {
        return of(machine, UnhealthyDevices.NONE, holdings);
    }

    public static NodeState of(Machine machine, UnhealthyDevices unhealthy, Collection<Holding> holdings) {
        return empty(new Layout(machine, unhealthy), HiddenState.NONE, true).plus(holdings);
    }

    private static NodeState empty(Layout layout, HiddenState hidden, boolean cpuIdsKnown) {
        MemoryTable memory = layout.emptyMemory.less(hidden.leakedMemory());
        return new NodeState(layout, layout.cpus.allocatable, memory, layout.devices.healthy(), hidden, cpuIdsKnown);
    }

    /** The same machine with these holdings instead, which is much cheaper than {@link #of}. */
    public NodeState with(Collection<Holding> holdings) {
        return empty(layout, hidden, cpuIdsKnown).plus(holdings);
    }

    /**
     * The same machine with nothing held, and with doubts that every state made from it keeps.
     *
     * @param idsKnown false if the holdings will tell how many CPUs are taken in each zone, but not which
     */
    public NodeState emptyWith(HiddenState state, boolean idsKnown) {
        return empty(layout, state, idsKnown);
    }

    public NodeState plus(Holding holding) {
        return plus(List.of(holding));
    }

    private NodeState plus(Collection<Holding> holdings) {
        CpuSet cpus = freeCpus;
        long[] devices = freeDevices;
        var blocks = new ArrayList<MemoryBlock>();
        for (Holding holding : holdings) {
            cpus = cpus.minus(holding.cpus());
            devices = layout.devices.add(devices, holding.devices(), -1);
            blocks.addAll(holding.memory());
        }
        return new NodeState(layout, cpus, memory.pin(blocks), devices, hidden, cpuIdsKnown);
    }

    /** After the pod has been admitted and its init containers have finished. */
    public NodeState plusRunning(Admitted pod) {
        var initMemory = new ArrayList<>(pod.starting().memory());
        pod.running().memory().forEach(initMemory::remove);
        return plus(pod.running())
                .withMemory(memory.pinInOrder(pod.starting().memory()).release(initMemory));
    }

    /** A refused pod holds nothing, but memory that was pinned for it and released can leave zones tied differently. */
    public NodeState after(Refused pod) {
        return withMemory(memory.pinInOrder(pod.abandoned()).release(pod.abandoned()));
    }

    private NodeState withMemory(MemoryTable table) {
        return new NodeState(layout, freeCpus, table, freeDevices, hidden, cpuIdsKnown);
    }

    /** Releases a holding that was added before, as the kubelet would. */
    public NodeState minus(Holding holding) {
        return new NodeState(
                layout,
                freeCpus.plus(holding.cpus().intersection(layout.cpus.allocatable)),
                memory.release(holding.memory()),
                layout.devices.add(freeDevices, holding.devices(), 1),
                hidden,
                cpuIdsKnown);
    }

    public Machine machine() {
        return layout.machine;
    }

    public CpuSet freeCpus() {
        return freeCpus;
    }

    /** Whole CPUs, bytes or devices. A device that is local to several zones counts in each. */
    public long free(String resource, int zone) {
        return supply(resource).in(1L << zone);
    }

    Supply supply(String resource) {
        if (resource.equals(Quantities.CPU)) {
            return Supply.byZone(layout.cpus.countByZone(freeCpus));
        }
        return Quantities.isMemory(resource) ? memory.free(resource) : layout.devices.supply(resource, freeDevices);
    }

    /** What would be {@link #free} if nothing were held. */
    public long allocatable(String resource, int zone) {
        return empty(layout, HiddenState.NONE, true).free(resource, zone);
    }

    /** The zones that this one is tied to, itself included; none if it holds no pinned memory. */
    public ZoneSet memoryGroup(int zone) {
        return new ZoneSet(memory.group(zone));
    }

    HiddenState hidden() {
        return hidden;
    }

    boolean cpuIdsKnown() {
        return cpuIdsKnown;
    }

    Layout layout() {
        return layout;
    }

    MemoryTable memory() {
        return memory;
    }

    long[] freeDevices() {
        return freeDevices.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NodeState state
                && freeCpus.equals(state.freeCpus)
                && memory.equals(state.memory)
                && Arrays.equals(freeDevices, state.freeDevices)
                && hidden.equals(state.hidden)
                && cpuIdsKnown == state.cpuIdsKnown
                && layout.machine.equals(state.layout.machine)
                && layout.unhealthy.equals(state.layout.unhealthy);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * freeCpus.hashCode() + memory.hashCode()) + Arrays.hashCode(freeDevices);
    }
}
