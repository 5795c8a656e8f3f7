package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.AdmissionRun.Request;
import io.numaresources.kubelet.AdmissionRun.Rules;
import io.numaresources.kubelet.KubeletBehavior.PodLevelResources;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The model of the kubelet's admission: the verdict of its topology, device, CPU and memory managers. {@link
 * NodeResourcesFit} is the check that follows.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/topology_manager.go">topology_manager.go</a>
 */
public final class Admission {
    public static final String DEVICES_BY_CHANCE = "the kubelet may pick devices in other zones";
    public static final String SEVERAL_PLACEMENTS = "the kubelet may place the pod in several ways";

    public static final String SPLITS_A_GROUP = "the pod pins memory to a part of a memory group";

    private static final int MOST_OUTCOMES = 512;

    /** Each release may come before any container, and so multiplies the runs. */
    private static final int MOST_RELEASE_TIMINGS = 256;

    private static final Rules STRICTEST = new Rules(Alignment.SINGLE_NUMA_NODE, Scope.POD, false);

    private Admission() {}

    /** Admits only what the kubelet is sure to admit, whatever is left to chance or not modelled. */
    public static Verdict admit(NodeState node, PodDemand pod) {
        return admit(node, pod, List.of());
    }

    /** The same while other pods free these allocations, which they may do between any two of the pod's containers. */
    public static Verdict admit(NodeState node, PodDemand pod, List<Allocation> releases) {
        Rejected crash = crash(node.machine(), pod.on(node.machine()));
        if (crash != null) {
            return crash;
        }
        List<Verdict> outcomes = possibleOutcomes(node, pod, releases);
        List<String> unmodelled = unmodelled(node, pod);
        Rejected rejected = firstRejection(outcomes);
        if (rejected != null) {
            boolean certain = outcomes.size() == 1 || outcomes.stream().allMatch(Rejected.class::isInstance);
            return noting(
                    certain ? rejected : noting(rejected, List.of(SEVERAL_PLACEMENTS + ", and this is one")),
                    unmodelled);
        }
        var admitted = (Admitted) outcomes.getFirst();
        boolean splits = splitsAGroup(node, admitted);
        if (unmodelled.isEmpty() && outcomes.size() == 1 && !splits) {
            return admitted;
        }
        Rejected doubt = doubt(node, pod);
        if (doubt != null) {
            return noting(
                    new Rejected(RejectionCause.UNMODELLED, doubt.message(), doubt.shortfall(), doubt.kubeletReason()),
                    unmodelled);
        }
        var caveats = new LinkedHashSet<>(unmodelled);
        outcomes.forEach(outcome -> caveats.addAll(((Admitted) outcome).caveats()));
        if (outcomes.stream()
                        .map(outcome -> amounts(node, (Admitted) outcome))
                        .distinct()
                        .count()
                > 1) {
            caveats.add(SEVERAL_PLACEMENTS);
        }
        if (splits) {
            caveats.add(SPLITS_A_GROUP);
        }
        return admitted.withCaveats(List.copyOf(caveats));
    }

    /** Each way that the admission can go, as far as the pods' allocations tell the node's state. */
    public static List<Verdict> possibleOutcomes(NodeState node, PodDemand pod, List<Allocation> releases) {
        return outcomes(new Request(node, pod, Map.of(), releases), rules(node, false));
    }

    /**
     * The ways that the admission can go on a node whose whole history is known, without the caution of {@link #admit}.
     * Picks of devices that cannot change the verdict are not told apart.
     *
     * @param knownPicks devices by container name, taken wherever the kubelet has a free hand
     */
    public static List<Verdict> outcomes(NodeState node, PodDemand pod, Map<String, List<Devices>> knownPicks) {
        return outcomes(new Request(node, pod, knownPicks, List.of()), rules(node, true));
    }

    private static Rules rules(NodeState node, boolean exactState) {
        KubeletPolicy policy = node.machine().policy();
        return policy.alignment() == Alignment.UNKNOWN
                ? STRICTEST
                : new Rules(policy.alignment(), policy.scope(), exactState);
    }

    /** Under every behavior that the kubelet may have. */
    private static List<Verdict> outcomes(Request request, Rules rules) {
        PodDemand pod = request.pod();
        List<KubeletBehavior> behaviors = request.node().layout().behaviors;
        boolean mayDiffer = pod.podLevel() != null || !pod.whole().extended().isEmpty();
        int moments = pod.containers().size() * (rules.alignsEachContainer() ? 2 : 1) + 2;
        if (Math.pow(moments, request.releases().size()) > MOST_RELEASE_TIMINGS) {
            return List.of(AdmissionErrors.tooManyPossibilities());
        }
        var outcomes = new ArrayList<Verdict>(1);
        var choices = new NondeterministicChoices();
        var search = new ZoneSearch();
        try {
            while (outcomes.size() < MOST_OUTCOMES) {
                KubeletBehavior behavior = behaviors.get(choices.among(mayDiffer ? behaviors.size() : 1));
                boolean gateOff = pod.podLevel() != null && behavior.podLevelResources() == PodLevelResources.REJECTED;
                outcomes.add(
                        gateOff
                                ? AdmissionErrors.podLevelResourcesOff()
                                : new AdmissionRun(request, rules, behavior, search, choices).run());
                if (!choices.advance()) {
                    return outcomes;
                }
            }
            return List.of(AdmissionErrors.tooManyPossibilities());
        } catch (ZoneSearch.Exhausted _) {
            return List.of(AdmissionErrors.tooManyPossibilities());
        }
    }

    private static List<Verdict> outcomes(NodeState node, PodDemand pod, Rules rules) {
        return outcomes(new Request(node, pod, Map.of(), List.of()), rules);
    }

    /** All of a placement but its CPU ids. */
    private static List<Object> amounts(NodeState node, Admitted placement) {
        Allocation held = placement.starting();
        return List.of(Arrays.toString(node.layout().cpus.countByZone(held.cpus())), held.memory(), held.devices());
    }

    /** The kubelet remembers such a block after it is gone, which the pods' allocations do not show. */
    private static boolean splitsAGroup(NodeState node, Admitted placement) {
        List<MemoryBlock> blocks = placement.starting().memory();
        ZoneSet spread = ZoneSet.NONE;
        for (MemoryBlock block : blocks) {
            for (long rest = block.zones().bits(); rest != 0; rest &= rest - 1) {
                long group = node.memory().group(Long.numberOfTrailingZeros(rest));
                if (group != 0 && group != block.zones().bits()) {
                    return true;
                }
            }
            if (block.zones().size() == 1 && (block.zones().bits() & spread.bits()) != 0) {
                return true;
            }
            spread = block.zones().size() > 1 ? spread.plus(block.zones()) : spread;
        }
        return false;
    }

    /** The memory manager looks a page size up in every zone, and the kubelet dies if one has no entry for it. */
    private static @Nullable Rejected crash(Machine machine, PodDemand pod) {
        for (ContainerDemand container :
                pod.pinning() == PodDemand.Pinning.AS_A_POD ? List.of(pod.whole()) : pod.containers()) {
            if (machine.policy().staticMemory() && container.pinnedMemory().size() > 1) {
                for (String resource : new TreeSet<>(container.pinnedMemory().keySet())) {
                    for (Zone zone : machine.zones()) {
                        if (Quantities.isHugePages(resource)
                                && !zone.memoryCapacity().containsKey(resource)) {
                            return AdmissionErrors.unsupportedPageSize(resource, zone.id());
                        }
                    }
                }
            }
        }
        return null;
    }

    private static List<String> unmodelled(NodeState node, PodDemand pod) {
        List<String> ofNode = node.layout().options.caveats();
        if (ofNode.isEmpty() || !pod.holdsOn(node.machine())) {
            return pod.unmodelled();
        }
        var all = new ArrayList<>(ofNode);
        all.addAll(pod.unmodelled());
        return all;
    }

    /** Tries the pod under the harshest readings of what is not modelled. */
    private static @Nullable Rejected doubt(NodeState node, PodDemand pod) {
        Alignment alignment = node.machine().policy().alignment();
        Scope scope = node.machine().policy().scope();
        PolicyOptions options = node.layout().options;
        var outcomes = new ArrayList<Verdict>();

        if (alignment == Alignment.UNKNOWN) {
            // At container scope a small init container can tie the pod to a zone that is too small for the rest.
            outcomes.addAll(outcomes(node, pod, new Rules(Alignment.SINGLE_NUMA_NODE, Scope.CONTAINER, false)));
        }
        boolean laterHintsDependOnCpus = scope == Scope.CONTAINER
                && alignment != Alignment.SINGLE_NUMA_NODE
                && pod.containers().size() > 1;
        if (alignment != Alignment.NONE
                && (options.zoneChoiceUnknown() || (options.cpuChoiceUnknown() && laterHintsDependOnCpus))) {
            outcomes.addAll(outcomes(node, pod, STRICTEST));
        }
        if (options.cpuChoiceUnknown() && options.wholeCores()) {
            // With another way of picking, no container might reuse the CPUs of an init container.
            int unshared = pod.on(node.machine()).containers().stream()
                    .mapToInt(ContainerDemand::exclusiveCpus)
                    .sum();
            int free = node.layout().cpus.onUnreservedCores(node.freeCpus());
            if (unshared > free) {
                outcomes.add(AdmissionErrors.tooFewCores(unshared, free, true));
            }
        }
        return firstRejection(outcomes);
    }

    private static @Nullable Rejected firstRejection(List<Verdict> outcomes) {
        for (Verdict outcome : outcomes) {
            if (outcome instanceof Rejected rejected) {
                return rejected;
            }
        }
        return null;
    }

    private static Rejected noting(Rejected rejected, List<String> notes) {
        return notes.isEmpty()
                ? rejected
                : rejected.reworded(rejected.message() + " (" + String.join("; ", notes) + ")");
    }
}
