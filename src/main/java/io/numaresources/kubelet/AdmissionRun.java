package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.cpumanager.CpuManager;
import io.numaresources.kubelet.devicemanager.DeviceManager;
import io.numaresources.kubelet.memorymanager.MemoryManager;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodDemand.Pinning;
import io.numaresources.kubelet.topologymanager.AffinityErrors;
import io.numaresources.kubelet.topologymanager.ContainerAssignment;
import io.numaresources.kubelet.topologymanager.HintProvider;
import io.numaresources.kubelet.topologymanager.MergedHint;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.kubelet.topologymanager.TopologyManager;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One run of the kubelet's resource admission over a pod.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/scope_container.go">scope_container.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/scope_pod.go">scope_pod.go</a>
 */
final class AdmissionRun {
    private final MachineTables layout;
    private final PodDemand pod;
    private final Rules rules;
    private final ZoneSearch search;
    private final TopologyManager topology;
    private final DeviceManager devices;
    private final CpuManager cpus;
    private final MemoryManager memory;
    private final List<HintProvider> managers;
    private final NondeterministicChoices choices;
    private final List<Allocation> pendingReleases;

    /** What the managers have pinned: one grant for each container so far, or one for the whole pod. */
    private final List<ContainerAssignment> pinned = new ArrayList<>();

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
     * @param releases allocations of the node that may be freed at any point of the admission
     */
    record Request(NodeState node, PodDemand pod, Map<String, List<Devices>> knownPicks, List<Allocation> releases) {}

    AdmissionRun(
            Request request,
            Rules rules,
            KubeletBehavior behavior,
            ZoneSearch search,
            NondeterministicChoices choices) {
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
        return verdict instanceof Rejected rejected && pinned.stream().anyMatch(grant -> !grant.memory.isEmpty())
                ? rejected.abandoning(
                        pinned.stream().flatMap(grant -> grant.memory.stream()).toList())
                : verdict;
    }

    private Verdict runByContainer() {
        MergedHint affinity = MergedHint.UNMANAGED;
        boolean preferred = true;
        for (ContainerDemand container : pod.containers()) {
            if (rules.alignsEachContainer() || (rules.alignment() != Alignment.NONE && pinned.isEmpty())) {
                List<TopologyHints> offers = offers(rules.alignsEachContainer() ? container : pod.whole());
                affinity = topology.merge(rules.alignment(), offers);
                if (affinity == null) {
                    Rejected rejected = AffinityErrors.explain(rules.alignment(), offers, search);
                    return rules.alignsEachContainer() ? naming(container, rejected) : rejected;
                }
            }
            preferred &= affinity.preferred();
            ContainerAssignment grant = nextGrant();
            for (HintProvider manager : managers) {
                Rejected rejected = manager.allocate(container, affinity, grant);
                if (rejected != null) {
                    return naming(container, rejected);
                }
            }
            boolean requestsNothing = pod.pinning() == Pinning.BY_CONTAINER
                    && container.pinnedMemory().isEmpty();
            Rejected rejected = requestsNothing ? memory.allocateNothing(affinity) : null;
            if (rejected != null) {
                return naming(container, rejected);
            }
        }
        return admitted(pinned, preferred);
    }

    private Verdict runForThePod() {
        KubeletPolicy policy = layout.machine.policy();
        String reason =
                rules.alignment() == Alignment.BEST_EFFORT ? "EmptyPodSharedPoolError" : Rejected.TOPOLOGY_AFFINITY;
        if (policy.staticCpus() && PodLevelAllocation.leavesNoCpusToShare(pod)) {
            return AdmissionErrors.nothingLeftToShare(Quantities.CPU, reason);
        }
        Rejected unshared = policy.staticMemory() ? PodLevelAllocation.memoryFault(pod, reason) : null;
        if (unshared != null && rules.alignment() != Alignment.BEST_EFFORT) {
            return unshared;
        }
        List<TopologyHints> offers = offers(pod.whole());
        MergedHint affinity = topology.merge(rules.alignment(), offers);
        if (affinity == null) {
            return AffinityErrors.explain(rules.alignment(), offers, search);
        }
        ContainerAssignment budget = nextGrant();
        Rejected rejected = cpus.allocate(pod.whole(), affinity, budget);
        rejected = rejected == null ? unshared : rejected;
        if (rejected == null && !pod.whole().fractionalBytes()) {
            rejected = memory.allocate(pod.whole(), affinity, budget);
        }
        List<ContainerAssignment> shares = Stream.generate(ContainerAssignment::new)
                .limit(pod.containers().size())
                .toList();
        // The kubelet gives these pods their devices only as the containers start. We keep the room from now on.
        for (int i = 0; rejected == null && !rules.exactState() && i < shares.size(); i++) {
            rejected = devices.allocate(pod.containers().get(i), affinity, shares.get(i));
        }
        if (rejected != null) {
            return rejected;
        }
        PodLevelAllocation.divide(layout.cpus, pod, budget, shares);
        return admitted(shares, affinity.preferred());
    }

    private List<TopologyHints> offers(ContainerDemand demand) {
        releaseSome();
        var offers = new ArrayList<TopologyHints>();
        managers.forEach(manager -> manager.offer(demand, offers));
        return offers;
    }

    private ContainerAssignment nextGrant() {
        releaseSome();
        pinned.add(new ContainerAssignment());
        return pinned.getLast();
    }

    private void releaseSome() {
        for (var pending = pendingReleases.iterator(); pending.hasNext(); ) {
            Allocation allocation = pending.next();
            if (choices.among(2) == 1) {
                managers.forEach(manager -> manager.release(allocation));
                pending.remove();
            }
        }
    }

    private Rejected naming(ContainerDemand container, Rejected rejected) {
        return pod.containers().size() == 1
                ? rejected
                : rejected.reworded("container " + container.name() + " " + rejected.message());
    }

    private Admitted admitted(List<ContainerAssignment> byContainer, boolean preferred) {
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
        var containers = new ArrayList<Allocation>();
        for (int i = 0; i < byContainer.size(); i++) {
            containers.add(byContainer.get(i).toAllocation());
            if (!pod.containers().get(i).runsToCompletion()) {
                usedCpus = usedCpus.plus(byContainer.get(i).cpus);
            }
        }
        List<Devices> keptDevices = devices.kept();
        boolean devicesUncertain = devices.guessed() || (pod.pinning() == Pinning.AS_A_POD && !keptDevices.isEmpty());
        var running = new Allocation(keptCpus, runningMemory, keptDevices);
        return new Admitted(
                zonesOf(running),
                new Allocation(keptCpus, startingMemory, keptDevices),
                running,
                new Allocation(usedCpus, runningMemory, devices.inUse()),
                containers,
                preferred || running.isEmpty(),
                devicesUncertain ? List.of(Admission.DEVICES_BY_CHANCE) : List.of());
    }

    private ZoneSet zonesOf(Allocation allocation) {
        long zones =
                ResourcePools.byZone(layout.cpus.countByZone(allocation.cpus())).zones();
        for (MemoryBlock block : allocation.memory()) {
            zones |= block.zones().bits();
        }
        for (Devices some : allocation.devices()) {
            zones |= some.zones().bits();
        }
        return new ZoneSet(zones);
    }
}
