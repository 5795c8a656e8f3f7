package io.numaresources.compat;

/** Who builds a scheduler. */
public enum Family {
    STOCK("kube-scheduler"),
    UPSTREAM("scheduler-plugins"),
    OPENSHIFT("OpenShift");

    private final String label;

    Family(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
