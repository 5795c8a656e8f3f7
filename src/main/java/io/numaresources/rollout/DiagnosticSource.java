package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.numaresources.rollout.checks.Permission;
import java.util.List;
import java.util.Optional;

/** The logs, Events and access reviews that are read only when a verdict needs them. */
public interface DiagnosticSource {
    /** The end of the log of a container's latest run, or of the run before. Empty if it cannot be read now. */
    Optional<String> log(Pod pod, String container, boolean previous);

    /** The latest warning about a Job, which is all that tells why it has no pod. */
    Optional<String> warningAbout(Job job);

    /** Whether the API server's authorizer grants the permission to this user in these groups. */
    boolean allows(String user, List<String> groups, Permission permission);
}
