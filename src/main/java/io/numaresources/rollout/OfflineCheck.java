package io.numaresources.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.CheckResult;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ImageReference;
import io.numaresources.compat.OfflinePlatform;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.compat.SchedulerFamily;
import io.numaresources.compat.SchedulerReleases;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.compat.SpecParser;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.render.scheduler.SchedulerObjects;
import io.numaresources.render.scheduler.SchedulerRenderContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The gate's verdict as far as it can be had without a cluster: the image's name stands in for the probe.
 *
 * @param image empty if the spec is invalid
 * @param candidate present if nothing is rejected
 */
public record OfflineCheck(
        String kubeVersion,
        Optional<SchedulerImage> image,
        Optional<RevisionInputs> candidate,
        List<RolloutProblem> problems,
        List<String> notes,
        int replicas) {

    /** What stands in for the cluster and the probe. */
    public record Assumptions(
            Optional<String> kubeVersion,
            Optional<SchedulerVersion> imageVersion,
            boolean openShift,
            String namespace,
            String operatorImage) {}

    public static OfflineCheck of(NUMAResourcesScheduler resource, Assumptions assumed) {
        SchedulerSpec spec = resource.specOrEmpty();
        String asked = requireNonNullElse(spec.imageSpec(), "");
        Optional<SchedulerVersion> claimed =
                assumed.imageVersion().or(() -> ImageReference.parse(asked).flatMap(ImageReference::claimedVersion));
        String kubeVersion = assumed.kubeVersion()
                .orElseGet(() -> "v1.%d.0".formatted(Math.max(nativeMinor(claimed), Platform.OLDEST_MINOR)));
        SchedulerRenderContext renderContext = new SchedulerRenderContext(
                assumed.namespace(), assumed.operatorImage(), OfflinePlatform.of(kubeVersion, assumed.openShift()));
        int replicas = requireNonNullElse(spec.replicas(), 1);

        List<String> notes = new ArrayList<>();
        if (assumed.kubeVersion().isEmpty()) {
            notes.add(
                    "Kubernetes %s is assumed; give the cluster's version with --kube-version.".formatted(kubeVersion));
        }
        List<RolloutProblem> problems = new ArrayList<>();
        if (renderContext.platform().minor() < Platform.OLDEST_MINOR) {
            problems.add(new RolloutProblem(
                    RolloutReason.UnsupportedVersion,
                    "The operator needs Kubernetes 1.%d or later. Upgrade the cluster."
                            .formatted(Platform.OLDEST_MINOR)));
        }
        if (!NUMAResourcesScheduler.NAME.equals(resource.getMetadata().getName())) {
            problems.add(new RolloutProblem(
                    RolloutReason.InvalidSpec, "metadata.name must be " + NUMAResourcesScheduler.NAME + "."));
        }
        CheckResult<SchedulerSettings> parsed = SpecParser.parse(resource, renderContext.platform());
        problems.addAll(parsed.problems());
        SchedulerSettings settings = parsed.accepted().orElse(null);
        if (settings == null) {
            return new OfflineCheck(kubeVersion, Optional.empty(), Optional.empty(), problems, notes, replicas);
        }

        SchedulerImage image = assumedImage(
                settings.image(),
                asked.isEmpty() ? SchedulerVersion.fromTag(settings.image().tag()) : claimed);
        CheckResult<RevisionInputs> candidate = RevisionInputs.of(settings, image, renderContext);
        problems.addAll(candidate.problems());
        if (Capabilities.of(image).basis() != Capabilities.Basis.UNIDENTIFIED) {
            candidate
                    .accepted()
                    .ifPresent(accepted -> notes.addAll(accepted.fit().notes()));
        }
        candidate
                .accepted()
                .flatMap(accepted -> Compatibility.skew(accepted.fit().capabilities(), renderContext.platform()))
                .ifPresent(skew -> notes.add("It would run with Upgradeable=False. " + skew));
        return new OfflineCheck(
                kubeVersion,
                Optional.of(image),
                candidate.accepted().filter(_ -> problems.isEmpty()),
                problems,
                notes,
                replicas);
    }

    /** Whether the table knows nothing of the image, so that only the probe can judge it. */
    public boolean needsProbe() {
        return candidate
                .filter(accepted -> accepted.fit().capabilities().basis() != Capabilities.Basis.LISTED)
                .isPresent();
    }

    /** What the operator would have made at the end of the rollout. */
    public List<HasMetadata> objects() {
        SchedulerRenderContext renderContext = candidate.orElseThrow().renderContext();
        Revision revision = candidate.orElseThrow().revision();
        List<HasMetadata> objects = new ArrayList<>(SchedulerObjects.support(renderContext, List.of(revision)));
        objects.add(SchedulerObjects.stored(renderContext, revision));
        objects.addAll(SchedulerObjects.running(renderContext, revision, revision, replicas));
        return objects;
    }

    private static SchedulerImage assumedImage(ImageReference reference, Optional<SchedulerVersion> version) {
        String name = reference.toString();
        String text = version.map(SchedulerVersion::toString).orElse(SchedulerVersion.UNKNOWN);
        String binary = Capabilities.of(new SchedulerImage(name, name, "", "", text, List.of()))
                .release()
                .binary();
        return new SchedulerImage(name, name, "", binary, text, List.of());
    }

    private static int nativeMinor(Optional<SchedulerVersion> version) {
        int newest = SchedulerReleases.of(SchedulerFamily.STOCK).getLast().kubernetes();
        return version.map(
                        known -> Capabilities.of(known, List.of()).kubernetes().orElse(newest))
                .orElse(newest);
    }
}
