package io.numaresources.admission;

import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Zone;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** By default two zones of 16 allocatable CPUs and 64 GiB, static managers, single-numa-node at container scope. */
final class TestNode {
    static final long GI = 1L << 30;
    static final String GPU = "example.com/gpu";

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

    static TestNode node() {
        return new TestNode();
    }

    /** By zone. Core n has the CPUs 2n and 2n + 1. */
    TestNode cores(int... counts) {
        cores = counts.clone();
        return this;
    }

    /** By zone, repeated as needed. */
    TestNode memoryGi(int... sizes) {
        memoryGi = sizes.clone();
        return this;
    }

    /** 1 GiB pages by zone; the zones left out do not support them. */
    TestNode pagesGi(int... counts) {
        pagesGi = counts.clone();
        return this;
    }

    TestNode gpus(int... byZone) {
        IntStream.range(0, byZone.length)
                .filter(zone -> byZone[zone] > 0)
                .forEach(zone -> devices(new Devices(GPU, ZoneSet.of(zone), byZone[zone])));
        return this;
    }

    TestNode devices(Devices some) {
        devices.add(some);
        return this;
    }

    TestNode reserved(int... cpus) {
        reserved = CpuSet.of(cpus);
        return this;
    }

    TestNode distances(IntBinaryOperator between) {
        distance = between;
        return this;
    }

    TestNode policy(Alignment policy) {
        alignment = policy;
        return this;
    }

    TestNode scope(Scope chosen) {
        scope = chosen;
        return this;
    }

    TestNode managers(boolean cpus, boolean memory) {
        staticCpus = cpus;
        staticMemory = memory;
        return this;
    }

    TestNode cpuOption(String name) {
        cpuOptions.put(name, "true");
        return this;
    }

    TestNode topologyOption(String name) {
        topologyOptions.put(name, "true");
        return this;
    }

    TestNode kubelet(String release) {
        version = release;
        return this;
    }

    TestNode gate(String name, boolean on) {
        gates.put(name, on);
        return this;
    }

    Machine machine() {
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
        return NodeState.of(machine(), List.of(new Holding(CpuSet.of(held), List.of(), List.of())));
    }

    private int firstCore(int zone) {
        return Arrays.stream(cores, 0, zone).sum();
    }
}
