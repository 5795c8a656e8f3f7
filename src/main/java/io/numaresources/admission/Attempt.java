package io.numaresources.admission;

import io.numaresources.admission.PodDemand.Pinning;
import io.numaresources.admission.Verdict.Admitted;
import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run of the kubelet's resource admission over a pod. */
final class Attempt {
    private final Layout layout;
    private final PodDemand pod;
    private final Rules rules;
    private final ZoneSearch search;
    private final TopologyManager topology;
    private final DeviceManager devices;
    private final CpuManager cpus;
    private final MemoryManager memory;
    private final List<ResourceManager> managers;
    private final Choices choices;
    private final List<Holding> pendingReleases;

    /** What the managers have pinned: one grant for each container so far, or one for the whole pod. */
    private final List<Grant> pinned = new ArrayList<>();

    /**
     * The policy to judge by, which is not always the node's own.
     *
     * @param exactState the node's state follows from its whole history, and not just from what its pods hold
     */
    record Rules(Alignment alignment, Scope scope, boolean exactState) {
        boolean alignsEachContainer() {
            return alignment != Alignment.NONE && scope == Scope.CONTAINER;
        }
    }

    /**
     * What is to be tried.
     *
     * @param knownPicks devices by container name, taken wherever the kubelet has a free hand
     * @param releases holdings of the node that may be freed at any point of the admission
     */
    record Request(NodeState node, PodDemand pod, Map<String, List<Devices>> knownPicks, List<Holding> releases) {}

    Attempt(Request request, Rules rules, KubeletBehavior behavior, ZoneSearch search, Choices choices) {
        NodeState node = request.node();
        this.layout = node.layout();
        this.pod = request.pod().under(behavior, rules.alignment(), rules.scope());
        this.rules = rules;
        this.search = search;
        this.choices = choices;
        this.pendingReleases = new ArrayList<>(request.releases());
        this.topology = new TopologyManager(layout, search, choices);
        List<ContainerDemand> oneByOne = rules.alignsEachContainer() ? pod.containers() : List.of();
        this.devices = new DeviceManager(node, behavior.deviceHints(), search, choices, oneByOne, request.knownPicks());
        this.cpus = new CpuManager(node, search, choices);
        this.memory =
                new MemoryManager(node, search, behavior.guardsMemoryGroups(), rules.exactState() ? null : choices);
        this.managers = List.of(devices, cpus, memory);
    }

    Verdict run() {
        Verdict verdict = pod.pinning() == Pinning.AS_A_POD ? runForThePod() : runByContainer();
        return verdict instanceof Refused refused && pinned.stream().anyMatch(grant -> !grant.memory.isEmpty())
                ? refused.abandoning(
                        pinned.stream().flatMap(grant -> grant.memory.stream()).toList())
                : verdict;
    }

    private Verdict runByContainer() {
        Affinity affinity = Affinity.UNMANAGED;
        boolean preferred = true;
        for (ContainerDemand container : pod.containers()) {
            if (rules.alignsEachContainer() || (rules.alignment() != Alignment.NONE && pinned.isEmpty())) {
                List<Hints> offers = offers(rules.alignsEachContainer() ? container : pod.whole());
                affinity = topology.merge(rules.alignment(), offers);
                if (affinity == null) {
                    Refused refused = Misalignment.explain(rules.alignment(), offers, search);
                    return rules.alignsEachContainer() ? naming(container, refused) : refused;
                }
            }
            preferred &= affinity.preferred();
            Grant grant = nextGrant();
            for (ResourceManager manager : managers) {
                Refused refused = manager.allocate(container, affinity, grant);
                if (refused != null) {
                    return naming(container, refused);
                }
            }
            boolean requestsNothing = pod.pinning() == Pinning.BY_CONTAINER
                    && container.pinnedMemory().isEmpty();
            Refused refused = requestsNothing ? memory.allocateNothing(affinity) : null;
            if (refused != null) {
                return naming(container, refused);
            }
        }
        return admitted(pinned, preferred);
    }

    private Verdict runForThePod() {
        KubeletPolicy policy = layout.machine.policy();
        String reason =
                rules.alignment() == Alignment.BEST_EFFORT ? "EmptyPodSharedPoolError" : Refused.TOPOLOGY_AFFINITY;
        if (policy.staticCpus() && PodBudget.leavesNoCpusToShare(pod)) {
            return Refusals.nothingLeftToShare(Quantities.CPU, reason);
        }
        Refused unshared = policy.staticMemory() ? PodBudget.memoryFault(pod, reason) : null;
        if (unshared != null && rules.alignment() != Alignment.BEST_EFFORT) {
            return unshared;
        }
        List<Hints> offers = offers(pod.whole());
        Affinity affinity = topology.merge(rules.alignment(), offers);
        if (affinity == null) {
            return Misalignment.explain(rules.alignment(), offers, search);
        }
        Grant budget = nextGrant();
        Refused refused = cpus.allocate(pod.whole(), affinity, budget);
        refused = refused == null ? unshared : refused;
        if (refused == null && !pod.whole().fractionalBytes()) {
            refused = memory.allocate(pod.whole(), affinity, budget);
        }
        List<Grant> shares =
                Stream.generate(Grant::new).limit(pod.containers().size()).toList();
        // The kubelet gives these pods their devices only as the containers start. We keep the room from now on.
        for (int i = 0; refused == null && !rules.exactState() && i < shares.size(); i++) {
            refused = devices.allocate(pod.containers().get(i), affinity, shares.get(i));
        }
        if (refused != null) {
            return refused;
        }
        PodBudget.divide(layout.cpus, pod, budget, shares);
        return admitted(shares, affinity.preferred());
    }

    private List<Hints> offers(ContainerDemand demand) {
        releaseSome();
        var offers = new ArrayList<Hints>();
        managers.forEach(manager -> manager.offer(demand, offers));
        return offers;
    }

    private Grant nextGrant() {
        releaseSome();
        pinned.add(new Grant());
        return pinned.getLast();
    }

    private void releaseSome() {
        for (var pending = pendingReleases.iterator(); pending.hasNext(); ) {
            Holding holding = pending.next();
            if (choices.among(2) == 1) {
                managers.forEach(manager -> manager.release(holding));
                pending.remove();
            }
        }
    }

    private Refused naming(ContainerDemand container, Refused refused) {
        return pod.containers().size() == 1
                ? refused
                : refused.reworded("container " + container.name() + " " + refused.message());
    }

    private Admitted admitted(List<Grant> byContainer, boolean preferred) {
        CpuSet keptCpus = CpuSet.EMPTY;
        CpuSet usedCpus = CpuSet.EMPTY;
        var startingMemory = new ArrayList<MemoryBlock>();
        var runningMemory = new ArrayList<MemoryBlock>();
        for (int i = 0; i < pinned.size(); i++) {
            keptCpus = keptCpus.plus(pinned.get(i).cpus);
            startingMemory.addAll(pinned.get(i).memory);
            if (pod.pinning() == Pinning.AS_A_POD || !pod.containers().get(i).runsToCompletion()) {
                runningMemory.addAll(pinned.get(i).memory);
            }
        }
        var containers = new ArrayList<Holding>();
        for (int i = 0; i < byContainer.size(); i++) {
            containers.add(byContainer.get(i).toHolding());
            if (!pod.containers().get(i).runsToCompletion()) {
                usedCpus = usedCpus.plus(byContainer.get(i).cpus);
            }
        }
        List<Devices> keptDevices = devices.kept();
        boolean devicesUncertain = devices.guessed() || (pod.pinning() == Pinning.AS_A_POD && !keptDevices.isEmpty());
        var running = new Holding(keptCpus, runningMemory, keptDevices);
        return new Admitted(
                zonesOf(running),
                new Holding(keptCpus, startingMemory, keptDevices),
                running,
                new Holding(usedCpus, runningMemory, devices.inUse()),
                containers,
                preferred || running.isEmpty(),
                devicesUncertain ? List.of(Admission.DEVICES_BY_CHANCE) : List.of());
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
