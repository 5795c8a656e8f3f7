package io.numaresources.topology;

import java.util.Arrays;
import java.util.Map;

/**
 * The kubelet's settings that bear on admission.
 *
 * @param cpuOptions {@code cpuManagerPolicyOptions} as configured
 * @param topologyOptions {@code topologyManagerPolicyOptions} as configured
 */
public record KubeletPolicy(
        Alignment alignment,
        Scope scope,
        boolean staticCpus,
        Map<String, String> cpuOptions,
        boolean staticMemory,
        Map<String, String> topologyOptions) {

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
    }
}
