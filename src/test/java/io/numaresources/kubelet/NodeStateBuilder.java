package io.numaresources.kubelet;

import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** By default two zones of 16 allocatable CPUs and 64 GiB, static managers, single-numa-node at container scope. */
public final class NodeStateBuilder {
    public static final long GI = 1L << 30;
    public static final String GPU = "example.com/gpu";

    private final Map<String, String> cpuOptions = new HashMap<>();
    private final Map<String, String> topologyOptions = new HashMap<>();
    private final List<Devices> devices = new ArrayList<>();
    private int[] cores = {8, 8};
    private int[] memoryGi = {64};
    private int[] pagesGi = {};
    private CpuSet reserved = CpuSet.EMPTY;
    private IntBinaryOperator distance = (from, to) -> from == to ? 10 : 21;
    private Alignment alignment = Alignment.SINGLE_NUMA_NODE;
    private Scope scope = Scope.CONTAINER;
    private boolean staticCpus = true;
    private boolean staticMemory = true;
    private String version = "v1.34.3";
    private final Map<String, Boolean> gates = new HashMap<>();

    public static NodeStateBuilder node() {
        return new NodeStateBuilder();
    }

    /** By zone. Core n has the CPUs 2n and 2n + 1. */
    NodeStateBuilder cores(int... counts) {
        cores = counts.clone();
        return this;
    }

    /** By zone, repeated as needed. */
    NodeStateBuilder memoryGi(int... sizes) {
        memoryGi = sizes.clone();
        return this;
    }

    /** 1 GiB pages by zone; the zones left out do not support them. */
    NodeStateBuilder pagesGi(int... counts) {
        pagesGi = counts.clone();
        return this;
    }

    public NodeStateBuilder gpus(int... byZone) {
        IntStream.range(0, byZone.length)
                .filter(zone -> byZone[zone] > 0)
                .forEach(zone -> devices(new Devices(GPU, ZoneSet.of(zone), byZone[zone])));
        return this;
    }

    NodeStateBuilder devices(Devices some) {
        devices.add(some);
        return this;
    }

    NodeStateBuilder reserved(int... cpus) {
        reserved = CpuSet.of(cpus);
        return this;
    }

    NodeStateBuilder distances(IntBinaryOperator between) {
        distance = between;
        return this;
    }

    NodeStateBuilder policy(Alignment policy) {
        alignment = policy;
        return this;
    }

    NodeStateBuilder scope(Scope chosen) {
        scope = chosen;
        return this;
    }

    public NodeStateBuilder managers(boolean cpus, boolean memory) {
        staticCpus = cpus;
        staticMemory = memory;
        return this;
    }

    NodeStateBuilder cpuOption(String name) {
        cpuOptions.put(name, "true");
        return this;
    }

    NodeStateBuilder topologyOption(String name) {
        topologyOptions.put(name, "true");
        return this;
    }

    NodeStateBuilder kubelet(String release) {
        version = release;
        return this;
    }

    NodeStateBuilder gate(String name, boolean on) {
        gates.put(name, on);
        return this;
    }

    public Machine machine() {
        var zones = new ArrayList<Zone>();
        for (int id = 0; id < cores.length; id++) {
            int zone = id;
            var memory = new HashMap<>(Map.of("memory", memoryGi[id % memoryGi.length] * GI));
            if (id < pagesGi.length) {
                memory.put("hugepages-1Gi", pagesGi[id] * GI);
            }
            zones.add(new Zone(
                    id,
                    IntStream.range(firstCore(id), firstCore(id + 1))
                            .mapToObj(core -> new Zone.Core(zone, CpuSet.of(2 * core, 2 * core + 1)))
                            .toList(),
                    IntStream.range(0, cores.length)
                            .mapToObj(to -> distance.applyAsInt(zone, to))
                            .toList(),
                    memory,
                    staticMemory ? memory : Map.of()));
        }
        CpuSet all = CpuSet.of(IntStream.range(0, 2 * firstCore(cores.length)).toArray());
        var policy = new KubeletPolicy(alignment, scope, staticCpus, cpuOptions, staticMemory, topologyOptions, gates);
        return new Machine(policy, zones, staticCpus ? all.minus(reserved) : CpuSet.EMPTY, devices, version);
    }

    NodeState empty() {
        return NodeState.of(machine(), List.of());
    }

    /** With so many CPUs free in each zone, and all the memory. */
    NodeState withFreeCpus(int... byZone) {
        int[] held = IntStream.range(0, byZone.length)
                .flatMap(zone -> IntStream.range(2 * firstCore(zone) + byZone[zone], 2 * firstCore(zone + 1)))
                .toArray();
        return NodeState.of(machine(), List.of(new Allocation(CpuSet.of(held), List.of(), List.of())));
    }

    private int firstCore(int zone) {
        return Arrays.stream(cores, 0, zone).sum();
    }
}
