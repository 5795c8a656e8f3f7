package io.numaresources.admission;

import io.numaresources.admission.Attempt.Rules;
import io.numaresources.admission.Verdict.Admitted;
import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.Devices;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Zone;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The verdict of a kubelet's topology, device, CPU and memory managers. {@link NodeFit} is the check that follows. */
public final class Admission {
    public static final String DEVICES_BY_CHANCE = "the kubelet may pick devices in other zones";
    public static final String SEVERAL_PLACEMENTS = "the kubelet may place the pod in several ways";

    private static final int GROUPS_GUARDED_FROM = 32;
    private static final int MOST_OUTCOMES = 512;
    private static final Rules STRICTEST = new Rules(Alignment.SINGLE_NUMA_NODE, Scope.POD, false, true);

    private Admission() {}

    /** Admits only what the kubelet is sure to admit, whatever is left to chance or not modelled. */
    public static Verdict admit(NodeState node, PodDemand pod) {
        Refused crash = crash(node.machine(), pod);
        if (crash != null) {
            return crash;
        }
        List<Verdict> outcomes = outcomes(node, pod, rules(node, false, true), Map.of());
        List<String> unmodelled = unmodelled(node, pod);
        Refused refused = firstRefusal(outcomes);
        if (refused != null) {
            boolean certain = outcomes.size() == 1 || outcomes.stream().allMatch(Refused.class::isInstance);
            return noting(
                    certain ? refused : noting(refused, List.of(SEVERAL_PLACEMENTS + ", and this is one")), unmodelled);
        }
        var admitted = (Admitted) outcomes.getFirst();
        if (unmodelled.isEmpty() && outcomes.size() == 1) {
            return admitted;
        }
        Refused doubt = doubt(node, pod);
        if (doubt != null) {
            return noting(
                    new Refused(Cause.UNMODELLED, doubt.message(), doubt.shortfall(), doubt.kubeletReason()),
                    unmodelled);
        }
        var caveats = new LinkedHashSet<>(unmodelled);
        caveats.addAll(admitted.caveats());
        if (outcomes.stream().distinct().count() > 1) {
            caveats.add(SEVERAL_PLACEMENTS);
        }
        return admitted.withCaveats(List.copyOf(caveats));
    }

    /**
     * The ways that the admission can go on a node whose whole history is known, without the caution of {@link #admit}.
     * Picks of devices that cannot change the
     * verdict are not told apart.
     *
     * @param knownPicks devices by container name, taken wherever the kubelet has a free hand
     */
    public static List<Verdict> outcomes(
            NodeState node, PodDemand pod, String kubeletVersion, Map<String, List<Devices>> knownPicks) {
        boolean guardsGroups = KubeletVersion.minor(kubeletVersion).orElse(GROUPS_GUARDED_FROM) >= GROUPS_GUARDED_FROM;
        return outcomes(node, pod, rules(node, true, guardsGroups), knownPicks);
    }

    private static Rules rules(NodeState node, boolean exactState, boolean guardsGroups) {
        KubeletPolicy policy = node.machine().policy();
        return policy.alignment() == Alignment.UNKNOWN
                ? STRICTEST
                : new Rules(policy.alignment(), policy.scope(), exactState, guardsGroups);
    }

    private static List<Verdict> outcomes(
            NodeState node, PodDemand pod, Rules rules, Map<String, List<Devices>> knownPicks) {
        var outcomes = new ArrayList<Verdict>(1);
        var choices = new Choices();
        var search = new ZoneSearch();
        try {
            while (outcomes.size() < MOST_OUTCOMES) {
                outcomes.add(new Attempt(node, pod, rules, search, choices, knownPicks).run());
                if (!choices.advance()) {
                    return outcomes;
                }
            }
            return List.of(Refusals.tooManyPossibilities());
        } catch (ZoneSearch.Exhausted _) {
            return List.of(Refusals.tooManyPossibilities());
        }
    }

    /** The memory manager looks a page size up in every zone, and the kubelet dies if one has no entry for it. */
    private static @Nullable Refused crash(Machine machine, PodDemand pod) {
        for (ContainerDemand container : pod.containers()) {
            if (machine.policy().staticMemory() && container.pinnedMemory().size() > 1) {
                for (String resource : new TreeSet<>(container.pinnedMemory().keySet())) {
                    for (Zone zone : machine.zones()) {
                        if (Quantities.isHugePages(resource)
                                && !zone.memoryCapacity().containsKey(resource)) {
                            return Refusals.unsupportedPageSize(resource, zone.id());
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
    private static @Nullable Refused doubt(NodeState node, PodDemand pod) {
        Alignment alignment = node.machine().policy().alignment();
        Scope scope = node.machine().policy().scope();
        PolicyOptions options = node.layout().options;
        var outcomes = new ArrayList<Verdict>();
        ContainerDemand budget = pod.podLevelBudget();
        if (budget != null) {
            var asOneContainer = new PodDemand(List.of(budget), budget, pod.requests(), true, null, List.of());
            outcomes.addAll(outcomes(node, asOneContainer, rules(node, false, true), Map.of()));
        }
        if (alignment == Alignment.UNKNOWN) {
            // At container scope a small init container can tie the pod to a zone that is too small for the rest.
            outcomes.addAll(
                    outcomes(node, pod, new Rules(Alignment.SINGLE_NUMA_NODE, Scope.CONTAINER, false, true), Map.of()));
        }
        boolean laterHintsDependOnCpus = scope == Scope.CONTAINER
                && alignment != Alignment.SINGLE_NUMA_NODE
                && pod.containers().size() > 1;
        if (alignment != Alignment.NONE
                && (options.zoneChoiceUnknown() || (options.cpuChoiceUnknown() && laterHintsDependOnCpus))) {
            outcomes.addAll(outcomes(node, pod, STRICTEST, Map.of()));
        }
        if (options.cpuChoiceUnknown() && options.wholeCores()) {
            // With another way of picking, no container might reuse the CPUs of an init container.
            int unshared = pod.containers().stream()
                    .mapToInt(ContainerDemand::exclusiveCpus)
                    .sum();
            int free = node.layout().cpus.onUnreservedCores(node.freeCpus());
            if (unshared > free) {
                outcomes.add(Refusals.tooFewCores(unshared, free, true));
            }
        }
        return firstRefusal(outcomes);
    }

    private static @Nullable Refused firstRefusal(List<Verdict> outcomes) {
        for (Verdict outcome : outcomes) {
            if (outcome instanceof Refused refused) {
                return refused;
            }
        }
        return null;
    }

    private static Refused noting(Refused refused, List<String> notes) {
        return notes.isEmpty() ? refused : refused.reworded(refused.message() + " (" + String.join("; ", notes) + ")");
    }
}
