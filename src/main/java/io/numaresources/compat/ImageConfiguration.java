package io.numaresources.compat;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Settings as one image can take them on one cluster.
 *
 * @param arguments the plugin's cache and preemption arguments that the image takes
 * @param flags flags that this image needs on this cluster
 * @param apis what it must be allowed to list and watch
 * @param permissions what else it must be allowed, beyond the permissions of every release
 * @param notApplicable for each field that was set and has no effect here, a sentence that says so
 */
public record ImageConfiguration(
        Capabilities capabilities,
        List<Argument> arguments,
        Map<String, String> variables,
        List<String> flags,
        List<String> apis,
        List<PolicyRule> permissions,
        boolean dedicatedInformer,
        List<String> notApplicable) {
    public static final String STATUS_DUMP_VARIABLE = "PFP_STATUS_DUMP";
    public static final String RESYNC_PERIOD = "cacheResyncPeriodSeconds";

    /**
     * One argument of the plugin.
     *
     * @param askedBy the spec's field, if the user set it; null for a default of ours
     */
    public record Argument(
            String path, Object value, @Nullable String askedBy) {}

    /** What a user should know about running this image, in sentences. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (capabilities.basis() == Capabilities.Basis.NEWER) {
            notes.add("It is newer than the release table, so the probe judges it.");
        }
        if (capabilities.hasPlugin()) {
            notes.add(
                    "The extender prevents the wrong binds of the image's NodeResourceTopologyMatch plugin but cannot undo its needless waits; removing spec.imageSpec ends them.");
        }
        if (flags.contains(Compatibility.DRA_OFF)) {
            notes.add("Dynamic resource allocation is turned off, as the server does not serve resource.k8s.io/v1.");
        }
        notes.addAll(notApplicable);
        return notes;
    }
}
