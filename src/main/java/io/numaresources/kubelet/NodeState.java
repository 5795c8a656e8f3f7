package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.cpumanager.CpuTopology;
import io.numaresources.kubelet.memorymanager.MemoryState;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a kubelet's resource managers have left, whoever holds the rest. Immutable, and equal by value. */
public final class NodeState {
    private final MachineTables layout;
    private final CpuSet freeCpus;
    private final MemoryState memory;
    private final long[] freeDevices;

    private final HiddenState hidden;
    private final boolean cpuIdsKnown;

    private NodeState(
            MachineTables layout,
            CpuSet freeCpus,
            MemoryState memory,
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

    /** Allocations may overlap or exceed the machine: free amounts stop at 0. */
    public static NodeState of(Machine machine, Collection<Allocation> allocations) {
        return of(machine, UnhealthyDevices.NONE, allocations);
    }

    public static NodeState of(Machine machine, UnhealthyDevices unhealthy, Collection<Allocation> allocations) {
        return empty(new MachineTables(machine, unhealthy, new CpuTopology(machine)), HiddenState.NONE, true)
                .plus(allocations);
    }

    /** Another machine with nothing held. It must have the same cores and allocatable CPUs, whose tables it shares. */
    public NodeState emptyOn(Machine sameCpus, UnhealthyDevices unhealthy) {
        return empty(new MachineTables(sameCpus, unhealthy, layout.cpus), HiddenState.NONE, true);
    }

    private static NodeState empty(MachineTables layout, HiddenState hidden, boolean cpuIdsKnown) {
        MemoryState memory = layout.emptyMemory.less(hidden.leakedMemory());
        return new NodeState(layout, layout.cpus.allocatable, memory, layout.devices.healthy(), hidden, cpuIdsKnown);
    }

    /** The same machine with these allocations instead, which is much cheaper than {@link #of}. */
    public NodeState with(Collection<Allocation> allocations) {
        return empty(layout, hidden, cpuIdsKnown).plus(allocations);
    }

    /**
     * The same machine with nothing held, and with doubts that every state made from it keeps.
     *
     * @param idsKnown false if the allocations will tell how many CPUs are taken in each zone, but not which
     */
    public NodeState emptyWith(HiddenState state, boolean idsKnown) {
        return empty(layout, state, idsKnown);
    }

    public NodeState plus(Allocation allocation) {
        return plus(List.of(allocation));
    }

    private NodeState plus(Collection<Allocation> allocations) {
        CpuSet cpus = freeCpus;
        long[] devices = freeDevices;
        var blocks = new ArrayList<MemoryBlock>();
        for (Allocation allocation : allocations) {
            cpus = cpus.minus(allocation.cpus());
            devices = layout.devices.add(devices, allocation.devices(), -1);
            blocks.addAll(allocation.memory());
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

    /** A rejected pod holds nothing, but memory that was pinned for it and released can leave zones tied differently. */
    public NodeState after(Rejected pod) {
        return withMemory(memory.pinInOrder(pod.abandoned()).release(pod.abandoned()));
    }

    private NodeState withMemory(MemoryState table) {
        return new NodeState(layout, freeCpus, table, freeDevices, hidden, cpuIdsKnown);
    }

    /** Releases an allocation that was added before, as the kubelet would. */
    public NodeState minus(Allocation allocation) {
        return new NodeState(
                layout,
                freeCpus.plus(allocation.cpus().intersection(layout.cpus.allocatable)),
                memory.release(allocation.memory()),
                layout.devices.add(freeDevices, allocation.devices(), 1),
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

    public ResourcePools supply(String resource) {
        if (resource.equals(Quantities.CPU)) {
            return ResourcePools.byZone(layout.cpus.countByZone(freeCpus));
        }
        return Quantities.isMemory(resource) ? memory.free(resource) : layout.devices.supply(resource, freeDevices);
    }

    /** What would be {@link #free} if nothing were held. */
    public long allocatable(String resource, int zone) {
        return empty(layout, HiddenState.NONE, true).free(resource, zone);
    }

    public HiddenState hidden() {
        return hidden;
    }

    public boolean cpuIdsKnown() {
        return cpuIdsKnown;
    }

    public MachineTables layout() {
        return layout;
    }

    public MemoryState memory() {
        return memory;
    }

    public long[] freeDevices() {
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
