package io.numaresources.rollout;

import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ImageReference;
import io.numaresources.compat.SchedulerFamily;
import io.numaresources.compat.SchedulerReleases;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.k8s.KubernetesVersion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The choice of the kube-scheduler image for a spec that names none, where the server's own version will not do. */
public final class DefaultImage {
    private DefaultImage() {}

    /** An emulated version has no patch number, so a scheduler that already runs that minor keeps its own. */
    static SchedulerSettings underEmulation(
            SchedulerSettings settings, Platform platform, @Nullable SchedulerRevision lastGood) {
        return stockImageOf(lastGood, settings)
                .filter(_ -> settings.imageIsDefault() && platform.emulates())
                .filter(image -> minorOf(image) == platform.minor())
                .map(settings::withImage)
                .orElse(settings);
    }

    /**
     * What to run now that the default image has failed: the last good image if it is within the skew policy, or else
     * the release before the server's if the table knows it.
     */
    public static Optional<ImageReference> fallback(
            SchedulerSettings failed, Platform platform, @Nullable SchedulerRevision lastGood) {
        Optional<ImageReference> proven = stockImageOf(lastGood, failed);
        // An image that has worked here is not to blame, and an older one would not fix the spec.
        if (!failed.imageIsDefault() || proven.equals(Optional.of(failed.image()))) {
            return Optional.empty();
        }
        int before = platform.minor() - 1;
        return proven.filter(image -> minorOf(image) == before || minorOf(image) == platform.minor())
                .or(() -> SchedulerReleases.of(SchedulerFamily.STOCK).stream()
                        .filter(release -> release.kubernetes() == before)
                        .findFirst()
                        .map(_ -> ImageReference.firstOfMinor(failed.image().repository(), before)))
                .filter(image -> takes(image, failed, platform));
    }

    private static boolean takes(ImageReference image, SchedulerSettings settings, Platform platform) {
        return SchedulerVersion.fromTag(image.tag())
                .flatMap(version -> Compatibility.judge(settings, Capabilities.of(version, List.of()), platform)
                        .accepted())
                .isPresent();
    }

    /** The revision's image, if it is from the default repository and holds the kube-scheduler that its tag names. */
    private static Optional<ImageReference> stockImageOf(
            @Nullable SchedulerRevision revision, SchedulerSettings settings) {
        if (revision == null) {
            return Optional.empty();
        }
        return SchedulerVersion.parse(revision.image().version())
                .filter(version -> version.family() == SchedulerFamily.STOCK)
                .flatMap(version -> ImageReference.parse(revision.image().requested())
                        .filter(image -> image.sameRepository(settings.image()) && minorOf(image) == version.minor()));
    }

    private static int minorOf(ImageReference image) {
        return KubernetesVersion.minorOf(image.tag());
    }
}
