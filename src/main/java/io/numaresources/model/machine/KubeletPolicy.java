package io.numaresources.model.machine;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The kubelet's settings that bear on admission.
 *
 * @param cpuOptions {@code cpuManagerPolicyOptions} as configured
 * @param topologyOptions {@code topologyManagerPolicyOptions} as configured
 * @param featureGates those that are configured and bear on admission
 */
public record KubeletPolicy(
        Alignment alignment,
        Scope scope,
        boolean staticCpus,
        Map<String, String> cpuOptions,
        boolean staticMemory,
        Map<String, String> topologyOptions,
        Map<String, Boolean> featureGates) {
    public static final String FULL_PCPUS_ONLY = "full-pcpus-only";
    public static final String ALIGN_BY_SOCKET = "align-by-socket";

    public static final String POD_LEVEL_RESOURCES = "PodLevelResources";
    public static final String POD_LEVEL_RESOURCE_MANAGERS = "PodLevelResourceManagers";
    public static final String DRA_EXTENDED_RESOURCE = "DRAExtendedResource";
    public static final String ALL_ALPHA = "AllAlpha";
    public static final String ALL_BETA = "AllBeta";

    private static final List<String> GATES =
            List.of(POD_LEVEL_RESOURCES, POD_LEVEL_RESOURCE_MANAGERS, DRA_EXTENDED_RESOURCE, ALL_ALPHA, ALL_BETA);

    /** Every way that Go lets an option be switched on. */
    private static final Set<String> TRUE = Set.of("1", "t", "T", "true", "True", "TRUE");

    /** The topology manager's policy. */
    public enum Alignment {
        NONE("none"),
        BEST_EFFORT("best-effort"),
        RESTRICTED("restricted"),
        SINGLE_NUMA_NODE("single-numa-node"),
        /** Judged as the strictest: {@code single-numa-node} at pod scope. */
        UNKNOWN("unknown");

        private final String text;

        Alignment(String text) {
            this.text = text;
        }

        public static Alignment named(String text) {
            return Arrays.stream(values())
                    .filter(value -> value.text.equals(text))
                    .findAny()
                    .orElse(UNKNOWN);
        }

        public String text() {
            return text;
        }
    }

    public enum Scope {
        CONTAINER,
        POD
    }

    public KubeletPolicy {
        cpuOptions = Map.copyOf(cpuOptions);
        topologyOptions = Map.copyOf(topologyOptions);
        featureGates = Map.copyOf(featureGates);
    }

    /** With the default feature gates. */
    public KubeletPolicy(
            Alignment alignment,
            Scope scope,
            boolean staticCpus,
            Map<String, String> cpuOptions,
            boolean staticMemory,
            Map<String, String> topologyOptions) {
        this(alignment, scope, staticCpus, cpuOptions, staticMemory, topologyOptions, Map.of());
    }

    /** Reads a {@code KubeletConfiguration}; what it leaves out has the kubelet's default. */
    public static KubeletPolicy fromConfig(JsonNode config) {
        return new KubeletPolicy(
                Alignment.named(text(config, "topologyManagerPolicy", "none")),
                text(config, "topologyManagerScope", "container").equals("pod") ? Scope.POD : Scope.CONTAINER,
                text(config, "cpuManagerPolicy", "none").equals("static"),
                options(config.path("cpuManagerPolicyOptions")),
                text(config, "memoryManagerPolicy", "None").equals("Static"),
                options(config.path("topologyManagerPolicyOptions")),
                GATES.stream()
                        .filter(config.path("featureGates")::hasNonNull)
                        .collect(Collectors.toMap(
                                gate -> gate,
                                gate -> config.path("featureGates").path(gate).asBoolean())));
    }

    public static boolean isOn(Map<String, String> options, String name) {
        return TRUE.contains(options.getOrDefault(name, "false"));
    }

    public boolean fullPcpusOnly() {
        return staticCpus && isOn(cpuOptions, FULL_PCPUS_ONLY);
    }

    public boolean alignsBySocket() {
        return staticCpus && isOn(cpuOptions, ALIGN_BY_SOCKET);
    }

    private static String text(JsonNode config, String field, String fallback) {
        String text = config.path(field).asText("");
        return text.isEmpty() ? fallback : text;
    }

    private static Map<String, String> options(JsonNode node) {
        var options = new HashMap<String, String>();
        node.properties()
                .forEach(
                        option -> options.put(option.getKey(), option.getValue().asText()));
        return options;
    }
}
