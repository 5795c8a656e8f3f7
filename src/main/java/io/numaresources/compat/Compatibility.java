package io.numaresources.compat;

import io.numaresources.api.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The static verdict on settings, an image and a cluster together. */
public final class Compatibility {
    /** The only way to keep a scheduler from waiting for those APIs; disabling its plugin does not. */
    static final String DRA_OFF = "--feature-gates=DynamicResourceAllocation=false";

    static final String DRA_GROUP = "resource.k8s.io/";

    private Compatibility() {}

    public static CheckResult<ImageConfiguration> judge(
            SchedulerSettings settings, Capabilities image, Platform platform) {
        PluginArguments plugin = new PluginArguments(settings.plugin(), image, platform);
        List<RolloutProblem> problems = new ArrayList<>();
        if (image.basis() == Capabilities.Basis.OLDER) {
            problems.add(new RolloutProblem(
                    RolloutReason.UnsupportedVersion,
                    "The image holds %s, and the oldest release supported is %s. Set spec.imageSpec to a newer image, or remove it."
                            .formatted(image.name(), image.release().name())));
        }
        problems.addAll(plugin.problems);

        List<String> needed = image.release().apis();
        boolean draOff = !image.has(SchedulerRelease.Trait.draLocked)
                && missing(needed, platform).stream().anyMatch(api -> api.startsWith(DRA_GROUP));
        if (draOff) {
            needed = needed.stream().filter(api -> !api.startsWith(DRA_GROUP)).toList();
        }
        List<String> missing = missing(needed, platform);
        if (!missing.isEmpty()) {
            problems.add(missingApis(missing, image, platform));
        }
        // An image without a row may be built on any later Kubernetes, so it gets all that we know of.
        boolean listed = image.basis() == Capabilities.Basis.LISTED;
        return CheckResult.of(
                new ImageConfiguration(
                        image,
                        plugin.arguments,
                        plugin.variables,
                        draOff ? List.of(DRA_OFF) : List.of(),
                        listed ? needed : SchedulerReleases.allApis(),
                        listed ? image.release().permissions() : SchedulerReleases.allPermissions(),
                        plugin.dedicatedInformer,
                        plugin.notApplicable),
                problems);
    }

    /** Kubernetes supports a scheduler at the server's minor or the one before. Empty within that, or if unknown. */
    public static Optional<String> skew(Capabilities image, Platform platform) {
        int scheduler = image.kubernetes().orElse(platform.minor());
        int behind = platform.minor() - scheduler;
        if (behind == 0 || behind == 1) {
            return Optional.empty();
        }
        return Optional.of(
                ("%s is built on Kubernetes 1.%d and the server %s 1.%d. Kubernetes supports a scheduler only at the server's "
                                + "minor version or one before. Set spec.imageSpec to such an image, or remove it to follow the cluster.")
                        .formatted(image.name(), scheduler, platform.emulates() ? "emulates" : "is", platform.minor()));
    }

    /** Says that a field needs a plugin argument that the image lacks, where to find it, and what to do. */
    public static String lacking(String field, String argument, Capabilities image) {
        String first = SchedulerReleases.firstTaking(argument, image.release().family())
                .map(release -> release.version().equals(SchedulerReleases.MASTER)
                        ? release.name() + ", which is in no tagged release yet"
                        : release.name())
                .orElseThrow();
        return ("spec.%s needs the plugin argument %s, which %s lacks. The first release that has it is %s. "
                        + "Remove spec.%s, or set spec.imageSpec to an image that has it.")
                .formatted(field, argument, image.name(), first, field);
    }

    /** Those of the APIs that the server does not serve. */
    public static List<String> missing(List<String> apis, Platform platform) {
        return apis.stream().filter(api -> !platform.apis().contains(api)).toList();
    }

    private static RolloutProblem missingApis(List<String> missing, Capabilities image, Platform platform) {
        String fix = missing.stream().allMatch(api -> api.startsWith("topology.node.k8s.io/"))
                ? "Create the NUMAResourcesOperator resource, or install a NodeResourceTopology CRD that serves v1alpha2."
                : "Upgrade the cluster or enable those APIs, or remove spec.imageSpec to run the cluster's own version.";
        return new RolloutProblem(
                RolloutReason.MissingAPI,
                "The server (%s) does not serve %s. Without that, %s would look healthy and never bind a pod. %s"
                        .formatted(platform.version(), String.join(", ", missing), image.name(), fix));
    }
}
