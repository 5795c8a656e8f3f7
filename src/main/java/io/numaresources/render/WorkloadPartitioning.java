package io.numaresources.render;

import io.numaresources.api.Platform;
import java.util.Map;

/** OpenShift's workload partitioning, which keeps management pods on the reserved CPUs. */
public final class WorkloadPartitioning {
    private WorkloadPartitioning() {}

    /** For each pod of ours. */
    public static Map<String, String> annotations(Platform platform) {
        return platform.openShift()
                ? Map.of("target.workload.openshift.io/management", "{\"effect\": \"PreferredDuringScheduling\"}")
                : Map.of();
    }
}
