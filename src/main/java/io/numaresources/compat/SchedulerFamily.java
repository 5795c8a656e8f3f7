package io.numaresources.compat;

/** The project that builds a scheduler image. */
public enum SchedulerFamily {
    STOCK("kube-scheduler"),
    UPSTREAM("scheduler-plugins"),
    OPENSHIFT("OpenShift");

    private final String label;

    SchedulerFamily(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
