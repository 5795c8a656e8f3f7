package io.numaresources.rollout.checks;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.util.List;

/**
 * One verb on one resource, in all namespaces.
 *
 * @param group empty for the core API group
 * @param subresource empty for the resource itself
 */
public record Permission(String verb, String group, String resource, String subresource) {
    /** Without this, no pod at all is bound. */
    public static final Permission BIND = new Permission("create", "", "pods", "binding");

    /** Whether one of the rules names it. Ours have no wildcards. */
    boolean isIn(List<PolicyRule> rules) {
        return rules.stream()
                .anyMatch(rule -> rule.getVerbs().contains(verb)
                        && rule.getApiGroups().contains(group)
                        && rule.getResources().contains(path()));
    }

    private String path() {
        return subresource.isEmpty() ? resource : resource + "/" + subresource;
    }

    @Override
    public String toString() {
        return "%s %s in %s".formatted(verb, path(), group.isEmpty() ? "the core API group" : "the API group " + group);
    }
}
