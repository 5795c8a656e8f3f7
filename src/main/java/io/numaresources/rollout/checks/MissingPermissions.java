package io.numaresources.rollout.checks;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerPermissions;
import io.numaresources.rollout.ObservedState;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The search for permissions that the scheduler's ServiceAccount needs and lacks. An error message only says where to
 * look, and the API server's authorizer decides.
 */
public final class MissingPermissions {
    /** The authorizer's rejection. A log escapes its quotes. A quota or a webhook words its denials otherwise. */
    private static final Pattern REFUSAL = Pattern.compile(
            "User '([\\w:.-]{1,253})' cannot ([a-z]{1,16}) resource '([a-z0-9]{1,63})(?:/([a-z0-9]{1,32}))?' in API group '([a-z0-9.-]{0,253})'"
                    .replace("'", "\\\\{0,3}\""));

    /** The default scheduler's user. Each release's API server keeps its role up to date. */
    private static final String DEFAULT_SCHEDULER = "system:kube-scheduler";

    private static final Set<String> WRITES = Set.of("create", "update", "patch", "delete");

    /** Bounds both the access reviews of a pass and the length of a message. */
    private static final int MOST = 8;

    private final ObservedState observed;
    private final String namespace;
    private final String user;

    public MissingPermissions(ObservedState observed) {
        this.observed = observed;
        namespace = observed.renderContext().namespace();
        user = "system:serviceaccount:%s:%s".formatted(namespace, SchedulerNames.SCHEDULER);
    }

    /** Those that a scheduler pod's log complains of. Its permissions on leases hold in one namespace only. */
    List<Permission> loggedBy(Pod pod) {
        return observed.diagnostics().log(pod, SchedulerNames.SCHEDULER, false).stream()
                .flatMap(String::lines)
                .filter(line -> line.contains("at the cluster scope"))
                .flatMap(this::namedIn)
                .distinct()
                .sorted(Comparator.comparing(Permission::toString))
                .filter(this::isDenied)
                .limit(MOST)
                .toList();
    }

    /**
     * Those for which binds fail. A tenant can put any text into a pod's error, so a permission counts only if we know
     * that this scheduler needs it, or if it is new to us and the cluster's own scheduler holds it.
     *
     * @param needed what this operator grants the running image
     */
    public List<Permission> failingBinds(Set<String> schedulerNames, List<PolicyRule> needed) {
        List<Permission> named = observed.unboundPods().stream()
                .filter(pod -> schedulerNames.contains(pod.getSpec().getSchedulerName()) && !pod.isMarkedForDeletion())
                .sorted(Comparator.comparing(Timestamps::created))
                .flatMap(pod -> PodStatuses.schedulerError(pod).stream())
                .flatMap(error -> namedIn(error).limit(1))
                .distinct()
                .toList();
        Stream<Permission> known = named.stream().filter(permission -> permission.isIn(needed));
        Stream<Permission> newer = named.stream()
                .filter(this::couldBeNewToBinding)
                .limit(MOST)
                .filter(permission -> observed.diagnostics().allows(DEFAULT_SCHEDULER, List.of(), permission));
        return Stream.concat(known, newer)
                .filter(this::isDenied)
                .sorted(Comparator.comparing(Permission::toString))
                .limit(MOST)
                .toList();
    }

    /** A sentence that names the account and what it lacks. */
    public String describe(List<Permission> missing) {
        return "The ServiceAccount %s/%s may not %s."
                .formatted(
                        namespace,
                        SchedulerNames.SCHEDULER,
                        missing.stream().map(Permission::toString).collect(Collectors.joining(", or ")));
    }

    /** A sentence that says how to grant it. */
    public static String fix(List<Permission> missing, List<PolicyRule> granted) {
        return missing.stream().allMatch(permission -> permission.isIn(granted))
                ? "The operator grants that in the ClusterRole %s, so check that reconciliation is not paused and that nothing else changes that role or its binding."
                        .formatted(SchedulerNames.CLUSTER_ROLE)
                : "Upgrade the operator, or bind that ServiceAccount to a ClusterRole that allows it, such as %s."
                        .formatted(DEFAULT_SCHEDULER);
    }

    private Stream<Permission> namedIn(String text) {
        return REFUSAL.matcher(text)
                .results()
                .filter(found -> found.group(1).equals(user))
                .map(found -> new Permission(
                        found.group(2), found.group(5), found.group(3), requireNonNullElse(found.group(4), "")));
    }

    /** The default scheduler also writes leases in all namespaces, which no bind does. */
    private boolean couldBeNewToBinding(Permission permission) {
        return WRITES.contains(permission.verb())
                && !permission.group().equals("coordination.k8s.io")
                && observed.renderContext().platform().servesAnyVersion(permission.group(), permission.resource())
                && !permission.isIn(SchedulerPermissions.all());
    }

    private boolean isDenied(Permission permission) {
        List<String> groups =
                List.of("system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + namespace);
        return !observed.diagnostics().allows(user, groups, permission);
    }
}
