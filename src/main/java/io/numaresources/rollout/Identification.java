package io.numaresources.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.Reason;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.compat.Settings;
import io.numaresources.render.scheduler.GateJobs;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Judges the pod that asks an image for its version at every path where a scheduler may be. */
final class Identification {
    /** containerd reports a missing program as a run that ended; CRI-O as a container that waits. */
    private static final Set<String> NOT_STARTED =
            Set.of("StartError", "ContainerCannotRun", "CreateContainerError", "RunContainerError");

    private static final Pattern NO_PROGRAM = Pattern.compile(
            "(?i)executable file.*not found|no such file|not a directory|is a directory|no command specified|exec.*permission denied");

    private Identification() {}

    static Outcome judge(Observed observed, Settings settings, Pod pod) {
        SchedulerImage unidentified = null;
        for (Map.Entry<String, String> binary : GateJobs.BINARIES.entrySet()) {
            ContainerStatus container = Pods.container(pod, binary.getKey()).orElse(null);
            if (container == null) {
                return new Outcome.Waiting();
            }
            Optional<String> notStarted = startFailure(container);
            if (notStarted.isPresent()) {
                if (NO_PROGRAM.matcher(notStarted.get()).find()) {
                    continue;
                }
                return Outcome.passingFault(
                        Reason.ProbeNotStarted,
                        "The node could not start a container of %s: %s."
                                .formatted(settings.image(), notStarted.get()));
            }
            if (Pods.ended(container).isEmpty()) {
                return JobRun.waitFor(observed, settings, container, "print its version");
            }
            String output =
                    observed.evidence().log(pod, container.getName(), false).orElse(null);
            if (output == null) {
                return new Outcome.Waiting();
            }
            SchedulerImage image = ImagePin.of(
                    settings.image(),
                    requireNonNullElse(container.getImageID(), ""),
                    binary.getValue(),
                    version(settings, output));
            if (SchedulerVersion.isPrintedIn(output)) {
                return new Outcome.Passed(image);
            }
            unidentified = requireNonNullElse(unidentified, image);
        }
        // A program that ran and named no version may still be a scheduler, and the next stage will tell.
        return unidentified != null
                ? new Outcome.Passed(unidentified)
                : Outcome.refused(
                        Reason.NotAScheduler,
                        "The image %s has no scheduler at %s, or as its entrypoint. Set spec.imageSpec to a kube-scheduler image, or remove it."
                                .formatted(
                                        settings.image(),
                                        GateJobs.BINARIES.values().stream()
                                                .filter(path -> !path.isEmpty())
                                                .collect(Collectors.joining(", "))));
    }

    private static String version(Settings settings, String output) {
        return SchedulerVersion.fromOutput(output)
                .or(settings.image()::versionIfUnstamped)
                .map(SchedulerVersion::toString)
                .orElse(SchedulerVersion.UNKNOWN);
    }

    private static Optional<String> startFailure(ContainerStatus container) {
        return Pods.ended(container)
                .filter(end -> NOT_STARTED.contains(requireNonNullElse(end.getReason(), "")))
                .map(end -> requireNonNullElse(end.getMessage(), end.getReason()))
                .or(() -> Pods.waiting(container)
                        .filter(waiting -> NOT_STARTED.contains(requireNonNullElse(waiting.getReason(), "")))
                        .map(waiting -> requireNonNullElse(waiting.getMessage(), waiting.getReason())));
    }
}
