package io.numaresources.render;

import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;

/** The startup probe of a role's container. */
public final class StartupProbe {
    /** A restart would not make a role ready, and would hide from status why it is not. */
    public static final int NEVER_GIVES_UP = 1_000_000;

    private StartupProbe() {}

    /** The kubelet sends a Warning for each probe that fails, so this one waits until the role is ready. */
    public static Probe awaitingReadiness() {
        return new ProbeBuilder()
                .withNewExec()
                .withCommand("/opt/java/openjdk/bin/java", "@/app/launcher/await-ready")
                .endExec()
                .withPeriodSeconds(1)
                .withTimeoutSeconds(70)
                .withFailureThreshold(NEVER_GIVES_UP)
                .build();
    }
}
