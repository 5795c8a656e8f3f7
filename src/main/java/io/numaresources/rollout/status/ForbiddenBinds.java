package io.numaresources.rollout.status;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerPermissions;
import io.numaresources.rollout.RolloutContext;
import io.numaresources.rollout.checks.MissingPermissions;
import io.numaresources.rollout.checks.Permission;
import java.util.List;
import java.util.Optional;

/**
 * Binds that fail because the running scheduler lacks a permission.
 *
 * @param all whether no pod at all can be bound
 */
record ForbiddenBinds(String message, boolean all) {
    static Optional<ForbiddenBinds> of(RolloutContext context, Revision running) {
        // The revision's own rules may be those of an earlier operator, which knew of fewer.
        List<PolicyRule> needed = context.render(running.content().image())
                .map(revision -> revision.content().rules())
                .orElseGet(SchedulerPermissions::all);
        MissingPermissions permissions = new MissingPermissions(context.observed);
        List<Permission> missing = permissions.failingBinds(running.content().schedulerNames(), needed);
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        String message = "Pods stay Pending because their binds are forbidden. %s %s"
                .formatted(permissions.describe(missing), MissingPermissions.fix(missing, needed));
        return Optional.of(new ForbiddenBinds(message, missing.contains(Permission.BIND)));
    }
}
