package io.numaresources.rollout.checks;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.RolloutReason;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.state.StageOutcome;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The check of the pod that asks an image for its version at the likely path or at every one. */
public final class VersionProbe {
    /** containerd reports a missing program as a run that ended; CRI-O as a container that waits. */
    private static final Set<String> NOT_STARTED =
            Set.of("StartError", "ContainerCannotRun", "CreateContainerError", "RunContainerError");

    private static final Pattern NO_PROGRAM = Pattern.compile(
            "(?i)executable file.*not found|no such file|not a directory|is a directory|no command specified|exec.*permission denied");

    private VersionProbe() {}

    public static StageOutcome judge(ObservedState observed, SchedulerSettings settings, Pod pod) {
        SchedulerImage unidentified = null;
        List<Container> tries = pod.getSpec().getContainers();
        for (Container tried : tries) {
            ContainerStatus container =
                    PodStatuses.container(pod, tried.getName()).orElse(null);
            if (container == null) {
                return new StageOutcome.Waiting();
            }
            Optional<String> notStarted = startFailure(container);
            if (notStarted.isPresent()) {
                if (NO_PROGRAM.matcher(notStarted.get()).find()) {
                    continue;
                }
                return StageOutcome.transientFault(
                        RolloutReason.ProbeNotStarted,
                        "The node could not start a container of %s: %s."
                                .formatted(settings.image(), notStarted.get()));
            }
            if (PodStatuses.ended(container).isEmpty()) {
                return JobRun.waitFor(observed, settings, container, "print its version");
            }
            String output =
                    observed.diagnostics().log(pod, container.getName(), false).orElse(null);
            if (output == null) {
                return new StageOutcome.Waiting();
            }
            SchedulerImage image = ImagePin.of(
                    settings.image(),
                    requireNonNullElse(container.getImageID(), ""),
                    binaryOf(tried),
                    version(settings, output));
            if (SchedulerVersion.isPrintedIn(output)) {
                return new StageOutcome.Passed(image);
            }
            unidentified = requireNonNullElse(unidentified, image);
        }
        if (tries.size() == 1) {
            return new StageOutcome.Learned(
                    SchedulerImage.unprobed(settings.image().toString()).lacking(binaryOf(tries.getFirst())));
        }
        // A program that ran and named no version may still be a scheduler, and the next stage will tell.
        return unidentified != null
                ? new StageOutcome.Passed(unidentified)
                : StageOutcome.rejected(
                        RolloutReason.NotAScheduler,
                        "The image %s has no scheduler at %s, or as its entrypoint. Set spec.imageSpec to a kube-scheduler image, or remove it."
                                .formatted(
                                        settings.image(),
                                        tries.stream()
                                                .map(VersionProbe::binaryOf)
                                                .filter(path -> !path.isEmpty())
                                                .collect(Collectors.joining(", "))));
    }

    /** Empty for the image's entrypoint. */
    private static String binaryOf(Container container) {
        return String.join("", container.getCommand());
    }

    private static String version(SchedulerSettings settings, String output) {
        return SchedulerVersion.fromOutput(output)
                .or(settings.image()::versionIfUnstamped)
                .map(SchedulerVersion::toString)
                .orElse(SchedulerVersion.UNKNOWN);
    }

    private static Optional<String> startFailure(ContainerStatus container) {
        return PodStatuses.ended(container)
                .filter(end -> NOT_STARTED.contains(requireNonNullElse(end.getReason(), "")))
                .map(end -> requireNonNullElse(end.getMessage(), end.getReason()))
                .or(() -> PodStatuses.waiting(container)
                        .filter(waiting -> NOT_STARTED.contains(requireNonNullElse(waiting.getReason(), "")))
                        .map(waiting -> requireNonNullElse(waiting.getMessage(), waiting.getReason())));
    }
}
