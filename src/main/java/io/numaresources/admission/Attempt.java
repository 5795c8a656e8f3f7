package io.numaresources.admission;

import io.numaresources.admission.Verdict.Admitted;
import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of the kubelet's resource admission over a pod. */
final class Attempt {
    private final Layout layout;
    private final PodDemand pod;
    private final Rules rules;
    private final ZoneSearch search;
    private final TopologyManager topology;
    private final DeviceManager devices;
    private final List<ResourceManager> managers;

    /**
     * The policy to judge by, which is not always the node's own.
     *
     * @param exactState the node's state follows from its whole history, and not just from what its pods hold
     * @param guardsGroups the memory manager checks the topology manager's choice against its groups, as from 1.32
     */
    record Rules(Alignment alignment, Scope scope, boolean exactState, boolean guardsGroups) {
        boolean alignsEachContainer() {
            return alignment != Alignment.NONE && scope == Scope.CONTAINER;
        }
    }

    Attempt(
            NodeState node,
            PodDemand pod,
            Rules rules,
            ZoneSearch search,
            Choices choices,
            Map<String, List<Devices>> knownPicks) {
        this.layout = node.layout();
        this.pod = pod;
        this.rules = rules;
        this.search = search;
        this.topology = new TopologyManager(layout, search, choices);
        List<ContainerDemand> oneByOne = rules.alignsEachContainer() ? pod.containers() : List.of();
        this.devices = new DeviceManager(node, search, choices, oneByOne, knownPicks);
        this.managers = List.of(
                devices,
                new CpuManager(node, search),
                new MemoryManager(node, search, rules.guardsGroups(), rules.exactState() ? null : choices));
    }

    Verdict run() {
        var grants = new ArrayList<Grant>();
        Verdict verdict = run(grants);
        return verdict instanceof Refused refused && grants.stream().anyMatch(grant -> !grant.memory.isEmpty())
                ? refused.abandoning(
                        grants.stream().flatMap(grant -> grant.memory.stream()).toList())
                : verdict;
    }

    private Verdict run(List<Grant> grants) {
        Affinity affinity = Affinity.UNMANAGED;
        boolean preferred = true;
        for (ContainerDemand container : pod.containers()) {
            if (rules.alignsEachContainer() || (rules.alignment() != Alignment.NONE && grants.isEmpty())) {
                var offers = new ArrayList<Hints>();
                for (ResourceManager manager : managers) {
                    manager.offer(rules.alignsEachContainer() ? container : pod.whole(), offers);
                }
                affinity = topology.merge(rules.alignment(), offers);
                if (affinity == null) {
                    Refused refused = Misalignment.explain(rules.alignment(), offers, search);
                    return rules.alignsEachContainer() ? naming(container, refused) : refused;
                }
            }
            preferred &= affinity.preferred();
            var grant = new Grant();
            grants.add(grant);
            for (ResourceManager manager : managers) {
                Refused refused = manager.allocate(container, affinity, grant);
                if (refused != null) {
                    return naming(container, refused);
                }
            }
        }
        return admitted(grants, preferred);
    }

    private Refused naming(ContainerDemand container, Refused refused) {
        return pod.containers().size() == 1
                ? refused
                : refused.reworded("container " + container.name() + " " + refused.message());
    }

    private Admitted admitted(List<Grant> grants, boolean preferred) {
        CpuSet keptCpus = CpuSet.EMPTY;
        CpuSet usedCpus = CpuSet.EMPTY;
        var startingMemory = new ArrayList<MemoryBlock>();
        var runningMemory = new ArrayList<MemoryBlock>();
        var containers = new ArrayList<Holding>();
        for (int i = 0; i < grants.size(); i++) {
            Grant grant = grants.get(i);
            containers.add(grant.toHolding());
            keptCpus = keptCpus.plus(grant.cpus);
            startingMemory.addAll(grant.memory);
            if (!pod.containers().get(i).runsToCompletion()) {
                usedCpus = usedCpus.plus(grant.cpus);
                runningMemory.addAll(grant.memory);
            }
        }
        List<Devices> keptDevices = devices.kept();
        var running = new Holding(keptCpus, runningMemory, keptDevices);
        return new Admitted(
                zonesOf(running),
                new Holding(keptCpus, startingMemory, keptDevices),
                running,
                new Holding(usedCpus, runningMemory, devices.inUse()),
                containers,
                preferred || running.isEmpty(),
                devices.guessed() ? List.of(Admission.DEVICES_BY_CHANCE) : List.of());
    }

    private ZoneSet zonesOf(Holding holding) {
        long zones = Supply.byZone(layout.cpus.countByZone(holding.cpus())).zones();
        for (MemoryBlock block : holding.memory()) {
            zones |= block.zones().bits();
        }
        for (Devices some : holding.devices()) {
            zones |= some.zones().bits();
        }
        return new ZoneSet(zones);
    }
}
