package io.numaresources.compat;

import io.numaresources.api.SchedulerImage;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What an image is taken to offer: the nearest row of the table, less what the image itself has rejected.
 *
 * @param name the version, as messages give it
 */
public record Capabilities(
        String name, SchedulerRelease release, Basis basis, OptionalInt kubernetes, List<String> lacks) {
    public enum Basis {
        LISTED,
        /** Rendered like the newest release of its family; the probe has the last word. */
        NEWER,
        OLDER,
        /** Rendered with the least that any release needs; the probe has the last word. */
        UNIDENTIFIED
    }

    public static Capabilities of(SchedulerImage image) {
        return SchedulerVersion.parse(image.version())
                .map(version -> of(version, image.lacks()))
                .orElseGet(() -> unidentified(image.lacks()));
    }

    public static Capabilities of(SchedulerVersion version, List<String> lacks) {
        SchedulerFamily family = version.family();
        String minor = version.major() + "." + version.minor();
        List<SchedulerRelease> rows = SchedulerReleases.of(family);
        SchedulerRelease newest = rows.getLast();
        boolean master = version.isPastItsTag() && version.minor() == newest.kubernetes();
        Optional<SchedulerRelease> listed = SchedulerReleases.find(
                        family, master ? SchedulerReleases.MASTER : minor + version.rest())
                .or(() -> SchedulerReleases.find(family, minor));
        if (listed.isPresent()) {
            return new Capabilities(
                    version.toString(),
                    listed.get(),
                    Basis.LISTED,
                    OptionalInt.of(listed.get().kubernetes()),
                    lacks);
        }
        boolean older = version.isBefore(
                SchedulerVersion.fromTag(rows.getFirst().version()).orElseThrow());
        // OpenShift's number does not tell which Kubernetes it is built on.
        OptionalInt kubernetes =
                family == SchedulerFamily.OPENSHIFT ? OptionalInt.empty() : OptionalInt.of(version.minor());
        return new Capabilities(
                version.toString(),
                older ? rows.getFirst() : newest,
                older ? Basis.OLDER : Basis.NEWER,
                kubernetes,
                lacks);
    }

    private static Capabilities unidentified(List<String> lacks) {
        SchedulerRelease oldest =
                SchedulerReleases.of(SchedulerFamily.OPENSHIFT).getFirst();
        return new Capabilities(
                "a scheduler of unknown version", oldest, Basis.UNIDENTIFIED, OptionalInt.empty(), lacks);
    }

    public boolean hasPlugin() {
        return release.plugins().contains(SchedulerRelease.TOPOLOGY_PLUGIN)
                && !lacks.contains(SchedulerRelease.TOPOLOGY_PLUGIN);
    }

    /** Where the table cannot know, an argument is tried. */
    public boolean takes(String argument) {
        return hasPlugin()
                && !lacks.contains(argument)
                && (basis != Basis.LISTED || release.arguments().contains(argument));
    }

    public boolean has(SchedulerRelease.Trait trait) {
        return release.has(trait);
    }
}
