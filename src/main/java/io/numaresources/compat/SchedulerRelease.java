package io.numaresources.compat;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.util.List;
import java.util.Set;

/**
 * One row of the release table.
 *
 * @param version a minor, a patch release that differs from its minor, or "master"
 * @param kubernetes the minor of the Kubernetes that it is built on
 * @param apis what it lists and watches, as group/version/plural
 * @param permissions what it needs beyond reading those and the permissions of every release
 * @param arguments the paths that NodeResourceTopologyMatch takes
 */
public record SchedulerRelease(
        SchedulerFamily family,
        String version,
        int kubernetes,
        List<String> configVersions,
        String binary,
        List<String> apis,
        List<PolicyRule> permissions,
        Set<Trait> traits,
        List<String> plugins,
        List<String> arguments) {
    public static final String TOPOLOGY_PLUGIN = "NodeResourceTopologyMatch";

    /** The table explains each of these. */
    public enum Trait {
        readyz,
        informerVariable,
        pluginNeedsServer,
        statusDump,
        draLocked
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public String name() {
        return family.label() + " " + version;
    }
}
