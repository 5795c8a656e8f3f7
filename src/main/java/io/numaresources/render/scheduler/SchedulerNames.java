package io.numaresources.render.scheduler;

import io.numaresources.api.Names;

/** The names of the scheduler's objects. Where numaresources-operator has the same object, the name is the same. */
public final class SchedulerNames {
    /** The Deployment, its scheduler container, its ServiceAccount and the value of its pods' label {@link #APP}. */
    public static final String SCHEDULER = "secondary-scheduler";

    public static final String PROBE = SCHEDULER + "-probe";
    public static final String TRIAL = SCHEDULER + "-trial";
    public static final String CONFIG = "topo-aware-scheduler-config";
    public static final String CONFIG_KEY = "config.yaml";
    public static final String CLUSTER_ROLE = "topology-aware-scheduler";
    public static final String ROLE = "topology-aware-scheduler-leader-elect";
    public static final String LEASE = "numa-scheduler-leader";

    public static final String APP = "app";
    public static final String REVISION_LABEL = Names.PREFIX + "revision";
    public static final String JOB_LABEL = Names.PREFIX + "job";

    /** Selects the scheduler's, the probe's and the trial's pods and Jobs. */
    public static final String ALL_PODS = "%s in (%s,%s,%s)".formatted(APP, SCHEDULER, PROBE, TRIAL);

    private SchedulerNames() {}
}
