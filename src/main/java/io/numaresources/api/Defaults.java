package io.numaresources.api;

/** The defaults of both specs. The code applies them, and the CRDs' descriptions are made of them. */
public final class Defaults {
    public static final String LOG_LEVEL = "Normal";

    public static final String KUBELET_ROOT_DIR = "/var/lib/kubelet";
    public static final String EXPORTER_CPU = "20m";
    public static final String EXPORTER_MEMORY = "160Mi";
    public static final String EXPORTER_MEMORY_LIMIT = "512Mi";
    public static final String PODS_FINGERPRINTING = "EnabledExclusiveResources";
    public static final String INFO_REFRESH_MODE = "Periodic";
    public static final String INFO_REFRESH_PERIOD = "10s";
    public static final String INFO_REFRESH_PAUSE = "Disabled";
    public static final String NUMA_PLACEMENT = "container";

    public static final String IMAGE_REPOSITORY = "registry.k8s.io/kube-scheduler";
    public static final String SCHEDULER_NAME = "topo-aware-scheduler";
    public static final int MOST_REPLICAS = 3;
    public static final String SCORING_STRATEGY = "LeastFragmented";
    public static final int MOST_PROFILES = 16;
    public static final String RESTART_SAFETY = "Prefer";
    public static final String SCHEDULER_CPU = "150m";
    public static final String SCHEDULER_MEMORY = "500Mi";
    public static final String EXTENDER_CPU = "400m";
    public static final String EXTENDER_MEMORY = "512Mi";
    public static final String EXTENDER_MEMORY_LIMIT = "1Gi";
    public static final String PRIORITY_CLASS = "system-node-critical";
    public static final int PROBE_DEADLINE_SECONDS = 30;
    public static final int ROLLOUT_DEADLINE_MINUTES = 2;

    public static final int CACHE_RESYNC_SECONDS = 5;
    public static final String CACHE_RESYNC_DEBUG = "DumpJSONFile";
    public static final String CACHE_RESYNC_DETECTION = "Relaxed";
    public static final String SCHEDULER_INFORMER = "Dedicated";
    public static final String PREEMPTION_MODE = "Enabled";

    private Defaults() {}
}
