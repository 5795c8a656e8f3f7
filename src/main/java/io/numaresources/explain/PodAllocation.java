package io.numaresources.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A pod and what it holds exclusively.
 *
 * @param zones empty if no report tells
 * @param cpuIds in the kernel's list format, if a report tells
 * @param containers the zones of each; empty unless they differ
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record PodAllocation(
        String pod,
        List<Integer> zones,
        @Nullable String cpuIds,
        Map<String, Long> amounts,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, List<Integer>> containers,
        @Nullable String note) {

    static List<PodAllocation> allOn(NodeInfo node) {
        var holders = new ArrayList<PodAllocation>();
        if (node.inputs().reading() instanceof Report report) {
            report.pods().stream()
                    .filter(pod -> pod.uid() == null || !pod.running().isEmpty())
                    .forEach(pod -> holders.add(reported(pod, report.machine())));
        } else if (node.inputs().reading() instanceof ForeignReport report) {
            node.inputs().pods().stream()
                    .filter(pod -> pod.isLive()
                            && pod.demand().holdsOn(report.machine())
                            && !node.uncovered().contains(pod))
                    .forEach(pod -> holders.add(asked(pod, null)));
        }
        node.uncovered().forEach(pod -> holders.add(asked(pod, "not in the report yet")));
        holders.sort(
                Comparator.comparingInt((PodAllocation holder) -> holder.zones().isEmpty()
                                ? Integer.MAX_VALUE
                                : holder.zones().getFirst())
                        .thenComparing(PodAllocation::pod));
        return holders;
    }

    private static PodAllocation reported(ListedPod pod, Machine machine) {
        Allocation held = pod.running();
        var amounts = new TreeMap<String, Long>(Amounts.IN_ORDER);
        ZoneSet zones = machine.zonesOf(held);
        amounts.putAll(held.amounts());
        return new PodAllocation(
                pod.name().toString(),
                zones.stream().boxed().toList(),
                held.cpus().isEmpty() ? null : held.cpus().toString(),
                amounts,
                pod.containers().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                container ->
                                        container.getValue().stream().boxed().toList(),
                                (first, _) -> first,
                                TreeMap::new)),
                note(pod).orElse(null));
    }

    private static Optional<String> note(ListedPod pod) {
        int hidden = pod.running().cpus().size() - pod.listed().cpus().size();
        if (hidden > 0) {
            return Optional.of(hidden + " of the CPUs are left from init containers");
        }
        if (pod.uid() == null) {
            return Optional.of("known to the kubelet only");
        }
        return pod.mirrored() ? Optional.of("static") : Optional.empty();
    }

    private static PodAllocation asked(PodInfo pod, @Nullable String note) {
        var amounts = new TreeMap<String, Long>(Amounts.IN_ORDER);
        amounts.putAll(pod.demand().whole().amounts());
        return new PodAllocation(pod.name().toString(), List.of(), null, amounts, Map.of(), note);
    }

    /** " (app in 0, proxy in 1)", or nothing if all containers are in the same zones. */
    static String byContainer(Map<String, ZoneSet> zones) {
        return Set.copyOf(zones.values()).size() < 2
                ? ""
                : zones.entrySet().stream()
                        .map(container -> container.getKey() + " in " + container.getValue())
                        .collect(Collectors.joining(", ", " (", ")"));
    }
}
