package io.numaresources.kubelet;

import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A kubelet's policy options, sorted by how far the model follows them.
 *
 * @param cpuChoiceUnknown an option changes which CPUs are taken from the chosen zones
 * @param zoneChoiceUnknown an option may change which zones are chosen
 * @param caveats names each option that is not modelled
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/policy_options.go">policy_options.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/policy_options.go">policy_options.go</a>
 */
public record PolicyOptions(
        boolean wholeCores,
        boolean closestZones,
        boolean cpuChoiceUnknown,
        boolean zoneChoiceUnknown,
        List<String> caveats) {

    private static final String CLOSEST = "prefer-closest-numa-nodes";
    private static final Set<String> MODELLED = Set.of(
            KubeletPolicy.FULL_PCPUS_ONLY,
            KubeletPolicy.ALIGN_BY_SOCKET,
            "strict-cpu-reservation",
            CLOSEST,
            "max-allowable-numa-nodes");
    private static final Set<String> WITHIN_THE_ZONES =
            Set.of("distribute-cpus-across-cores", "distribute-cpus-across-numa", "prefer-align-cpus-by-uncorecache");
    private static final Set<String> FALSE = Set.of("0", "f", "F", "false", "False", "FALSE");

    static PolicyOptions of(KubeletPolicy policy) {
        var unmodelled = new ArrayList<String>();
        if (policy.staticCpus()) {
            unmodelled.addAll(unmodelled(policy.cpuOptions()));
        }
        if (policy.alignment() != Alignment.NONE) {
            unmodelled.addAll(unmodelled(policy.topologyOptions()));
        }
        var caveats = new ArrayList<String>();
        if (policy.alignment() == Alignment.UNKNOWN) {
            caveats.add("the topology policy is unknown");
        }
        unmodelled.forEach(option -> caveats.add("the policy option " + option + " is not modelled"));
        return new PolicyOptions(
                policy.fullPcpusOnly(),
                KubeletPolicy.isOn(policy.topologyOptions(), CLOSEST),
                !unmodelled.isEmpty(),
                !WITHIN_THE_ZONES.containsAll(unmodelled),
                List.copyOf(caveats));
    }

    private static List<String> unmodelled(Map<String, String> options) {
        return options.entrySet().stream()
                .filter(option -> !MODELLED.contains(option.getKey()) && !FALSE.contains(option.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
