package io.numaresources.health.nodes;

import io.numaresources.kubelet.KubeletRelease;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The findings about a kubelet's settings, alone and beside those of its node group.
 *
 * @param usual each group's most common settings
 */
record SettingsFindings(Map<String, KubeletPolicy> usual) {
    /** In a tie, the settings that align more are taken for the intended ones. */
    private static final Comparator<Map.Entry<KubeletPolicy, Integer>> BY_VOTES =
            Map.Entry.<KubeletPolicy, Integer>comparingByValue()
                    .thenComparing(vote -> vote.getKey().alignment())
                    .thenComparing(vote -> vote.getKey().staticCpus())
                    .thenComparing(vote -> vote.getKey().staticMemory())
                    .thenComparing(vote -> fields(vote.getKey()).toString());

    /** One node's part in what is usual. */
    record Vote(String group, KubeletPolicy policy) {
        static Optional<Vote> of(ParsedTopology reading) {
            return reading instanceof Report report && report.machine().policy().alignment() != Alignment.UNKNOWN
                    ? Optional.of(new Vote(report.group(), report.machine().policy()))
                    : Optional.empty();
        }
    }

    static SettingsFindings among(Collection<Vote> votes) {
        var counts = new HashMap<String, Map<KubeletPolicy, Integer>>();
        votes.forEach(vote ->
                counts.computeIfAbsent(vote.group(), _ -> new HashMap<>()).merge(vote.policy(), 1, Integer::sum));
        var usual = new HashMap<String, KubeletPolicy>();
        counts.forEach((group, policies) -> usual.put(
                group, policies.entrySet().stream().max(BY_VOTES).orElseThrow().getKey()));
        return new SettingsFindings(usual);
    }

    List<Finding> of(ParsedTopology reading) {
        var findings = new ArrayList<Finding>();
        if (reading instanceof Report report && !report.machine().zones().isEmpty()) {
            boolean explained =
                    report.problems().stream().anyMatch(problem -> problem.kind() != ExporterProblem.Kind.TwoExporters);
            alone(report.machine().policy(), explained, findings);
            Vote.of(report).flatMap(this::difference).ifPresent(findings::add);
        } else if (reading instanceof ForeignReport report) {
            alone(report.machine().policy(), false, findings);
        }
        return findings;
    }

    static Optional<Finding> ofVersion(String kubeletVersion) {
        return KubeletRelease.isNewerThanTheTable(kubeletVersion)
                ? Optional.of(new Finding(
                        NodeFault.KubeletUnverified,
                        "its kubelet %s is unverified: it is judged like %s, the newest release that is known, and may reject pods if its rules differ"
                                .formatted(kubeletVersion, KubeletRelease.newest()),
                        "upgrade the operator to a release that knows this kubelet"))
                : Optional.empty();
    }

    private static void alone(KubeletPolicy policy, boolean unknownIsExplained, List<Finding> findings) {
        if (policy.alignment() == Alignment.UNKNOWN && !unknownIsExplained) {
            findings.add(new Finding(
                    NodeFault.PolicyUnknown,
                    "its report names no known topology manager policy, so it is judged by the strictest",
                    "let its exporter read the kubelet's configuration"));
        }
        if (policy.alignment() == Alignment.NONE) {
            findings.add(new Finding(
                    NodeFault.PolicyNone,
                    "its topologyManagerPolicy is none, so its kubelet aligns nothing",
                    "set topologyManagerPolicy: single-numa-node in the kubelet's configuration, or leave the node"
                            + " out of the node groups"));
        }
        if (!policy.staticCpus()) {
            findings.add(new Finding(
                    NodeFault.CpuManagerOff,
                    "its cpuManagerPolicy is none, so no pod gets exclusive CPUs",
                    "drain it, set cpuManagerPolicy: static and reservedSystemCPUs, delete the kubelet's"
                            + " cpu_manager_state file, and restart the kubelet"));
        }
        if (!policy.staticMemory()) {
            findings.add(new Finding(
                    NodeFault.MemoryManagerOff,
                    "its memoryManagerPolicy is None, so memory and huge pages may come from any zone",
                    "drain it, set memoryManagerPolicy: Static and reservedMemory, delete the kubelet's"
                            + " memory_manager_state file, and restart the kubelet"));
        }
    }

    private Optional<Finding> difference(Vote vote) {
        KubeletPolicy norm = usual.getOrDefault(vote.group(), vote.policy());
        if (norm.equals(vote.policy())) {
            return Optional.empty();
        }
        Map<String, String> others = fields(norm);
        String differences = fields(vote.policy()).entrySet().stream()
                .filter(field -> !field.getValue().equals(others.get(field.getKey())))
                .map(field ->
                        "%s is %s, not %s".formatted(field.getKey(), field.getValue(), others.get(field.getKey())))
                .collect(Collectors.joining("; "));
        return Optional.of(new Finding(
                NodeFault.SettingsDiffer,
                "it differs from other nodes of the group " + vote.group() + ": " + differences,
                "give the group's kubelets the same settings, or give this node a group of its own"));
    }

    /** By their names in a KubeletConfiguration. */
    private static Map<String, String> fields(KubeletPolicy policy) {
        var fields = new LinkedHashMap<String, String>();
        fields.put("topologyManagerPolicy", policy.alignment().text());
        fields.put("topologyManagerScope", policy.scope().name().toLowerCase(Locale.ROOT));
        fields.put("topologyManagerPolicyOptions", options(policy.topologyOptions()));
        fields.put("cpuManagerPolicy", policy.staticCpus() ? "static" : "none");
        fields.put("cpuManagerPolicyOptions", options(policy.cpuOptions()));
        fields.put("memoryManagerPolicy", policy.staticMemory() ? "Static" : "None");
        fields.put("featureGates", options(policy.featureGates()));
        return fields;
    }

    private static String options(Map<String, ?> options) {
        return options.isEmpty() ? "empty" : new TreeMap<>(options).toString();
    }
}
