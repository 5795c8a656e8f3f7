package io.numaresources.compat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.numaresources.api.Defaults;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerSpec;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parser of a scheduler's spec, with the checks that need no image. kube-scheduler itself accepts most of these
 * mistakes and then misbehaves.
 */
public final class SpecParser {

    private static final Duration MAX_DEADLINE = Duration.ofHours(24);

    /** Drops what distributions add, such as -eks-1a2b or +k3s1, and keeps Kubernetes' own pre-releases. */
    private static final Pattern RELEASE = Pattern.compile("v?(\\d+\\.\\d+\\.\\d+(?:-(?:alpha|beta|rc)\\.\\d+)?)");

    private final FieldReader reader = new FieldReader();
    private final SchedulerSpec spec;

    private SpecParser(SchedulerSpec spec) {
        this.spec = spec;
    }

    public static CheckResult<SchedulerSettings> parse(NUMAResourcesScheduler resource, Platform platform) {
        boolean guaranteed =
                resource.annotation(NUMAResourcesScheduler.QOS_ANNOTATION).equals("guaranteed");
        return new SpecParser(resource.specOrEmpty()).parse(platform, guaranteed);
    }

    private CheckResult<SchedulerSettings> parse(Platform platform, boolean guaranteed) {
        if (spec.replicas() != null && spec.replicas() < 0) {
            reader.refuse("replicas", spec.replicas(), "use 0 or more, or leave it out");
        }
        reader.choice("autoscaler", spec.autoscaler(), List.of("None", "ClusterAutoscaler", "Karpenter"));
        ImageReference image = image(platform);
        List<ExtenderSettings.Profile> profiles = ProfileParser.parse(spec, reader);
        SchedulerSettings settings = new SchedulerSettings(
                image,
                requireNonNullElse(spec.imageSpec(), "").isEmpty(),
                profiles.getFirst().schedulerName(),
                2
                        + 2
                                * reader.choice(
                                        "logLevel",
                                        spec.logLevel(),
                                        List.of(Defaults.LOG_LEVEL, "Debug", "Trace", "TraceAll")),
                profiles.getFirst().strategy(),
                profiles.getFirst().resourceWeights(),
                profiles.subList(1, profiles.size()),
                reader.choice("restartSafety", spec.restartSafety(), List.of(Defaults.RESTART_SAFETY, "Require")) == 1,
                plugin(),
                PodSettingsParser.parse(spec, guaranteed, reader),
                deadline("probeDeadline", spec.probeDeadline(), Duration.ofSeconds(Defaults.PROBE_DEADLINE_SECONDS)),
                deadline(
                        "rolloutDeadline",
                        spec.rolloutDeadline(),
                        Duration.ofMinutes(Defaults.ROLLOUT_DEADLINE_MINUTES)));
        return CheckResult.of(settings, reader.problems());
    }

    private ImageReference image(Platform platform) {
        String repository = defaultRepository();
        String asked = requireNonNullElse(spec.imageSpec(), "");
        if (!asked.isEmpty()) {
            Optional<ImageReference> image = ImageReference.parse(asked);
            if (image.isPresent()) {
                return image.get();
            }
            reader.refuse(
                    "imageSpec",
                    asked,
                    "use the form registry/repository:tag or registry/repository@sha256:<64 hex digits>");
        }
        if (platform.emulates()) {
            return ImageReference.firstOfMinor(repository, platform.minor());
        }
        Matcher release = RELEASE.matcher(platform.gitVersion());
        if (release.lookingAt()) {
            return new ImageReference(repository, "v" + release.group(1), "");
        }
        reader.refuse(
                "imageSpec", asked, "set it, as the server's version " + platform.gitVersion() + " names no release");
        return new ImageReference(repository, "", "");
    }

    private String defaultRepository() {
        String asked = requireNonNullElse(spec.defaultImageRepository(), "");
        if (asked.isEmpty()) {
            return Defaults.IMAGE_REPOSITORY;
        }
        if (ImageReference.parse(asked)
                .filter(image -> image.repository().equals(asked))
                .isEmpty()) {
            reader.refuse("defaultImageRepository", asked, "use the form registry/repository, with no tag or digest");
        }
        return asked;
    }

    private SchedulerSettings.Plugin plugin() {
        return new SchedulerSettings.Plugin(
                reader.duration("cacheResyncPeriod", spec.cacheResyncPeriod())
                        .map(this::resyncSeconds)
                        .orElse(null),
                reader.either("cacheResyncDebug", spec.cacheResyncDebug(), "Disabled", "DumpJSONFile"),
                reader.either("cacheResyncDetection", spec.cacheResyncDetection(), "Relaxed", "Aggressive"),
                reader.either("schedulerInformer", spec.schedulerInformer(), "Shared", "Dedicated"),
                reader.either("preemptionMode", spec.preemptionMode(), "Disabled", Defaults.PREEMPTION_MODE));
    }

    private long resyncSeconds(Duration period) {
        long seconds = period.plusMillis(500).toSeconds();
        if (seconds == 0 && !period.isZero()) {
            reader.refuse(
                    "cacheResyncPeriod",
                    requireNonNull(spec.cacheResyncPeriod()),
                    "it rounds to 0 seconds, which would turn the cache off; use 1s or more, or 0 to mean that");
        }
        return seconds;
    }

    private Duration deadline(String field, @Nullable String text, Duration otherwise) {
        Duration deadline = reader.duration(field, text).orElse(otherwise);
        if (deadline.toSeconds() < 1 || deadline.compareTo(MAX_DEADLINE) > 0) {
            reader.refuse(field, requireNonNull(text), "use a duration from 1s to 24h");
        }
        return deadline;
    }
}
