package io.numaresources.rollout.checks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.RolloutReason;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.state.StageOutcome;
import java.util.List;
import java.util.Optional;

/** The check of the pod in which an image reads the configuration that was rendered for it. */
public final class ConfigurationProbe {
    private ConfigurationProbe() {}

    public static StageOutcome judge(ObservedState observed, RevisionInputs candidate, Pod pod) {
        Optional<RolloutProblem> mismatch = ImagePin.mismatch(candidate.image(), List.of(pod));
        if (mismatch.isPresent()) {
            return new StageOutcome.Failed(mismatch.get(), true);
        }
        ContainerStatus container =
                PodStatuses.container(pod, SchedulerNames.SCHEDULER).orElse(null);
        if (container == null) {
            return new StageOutcome.Waiting();
        }
        ContainerStateTerminated end = PodStatuses.ended(container).orElse(null);
        if (end == null) {
            return JobRun.waitFor(observed, candidate.settings(), container, "read its configuration");
        }
        boolean identified = candidate.fit().capabilities().basis() != Capabilities.Basis.UNIDENTIFIED;
        if (end.getExitCode() == 0 && identified) {
            return new StageOutcome.Passed(candidate.image());
        }
        if ("StartError".equals(end.getReason()) || new ContainerCrash(pod, container, end).wasKilledFromOutside()) {
            return StageOutcome.transientFault(
                    RolloutReason.ProbeNotStarted,
                    "The probe's container was stopped before it could answer: "
                            + requireNonNullElse(end.getMessage(), "exit code " + end.getExitCode()) + ".");
        }
        return observed.diagnostics()
                .log(pod, container.getName(), false)
                .map(log -> verdict(candidate, end.getExitCode(), log, identified))
                .orElse(new StageOutcome.Waiting());
    }

    private static StageOutcome verdict(RevisionInputs candidate, int exitCode, String log, boolean identified) {
        if (exitCode == 0 && (log.contains("KubeSchedulerConfiguration") || log.contains("Wrote configuration"))) {
            return new StageOutcome.Passed(candidate.image());
        }
        String said = ErrorLine.best(log).orElse("nothing");
        if (exitCode == 0 || (!identified && ErrorLine.rejection(log).isEmpty())) {
            return StageOutcome.rejected(
                    RolloutReason.NotAScheduler,
                    "The program in %s does not act like kube-scheduler: it exited with code %d and said: %s. Set spec.imageSpec to a kube-scheduler image, or remove it."
                            .formatted(candidate.image().requested(), exitCode, said));
        }
        return StageOutcome.lesson(candidate, said)
                .orElseGet(() -> StageOutcome.rejected(
                        RolloutReason.ConfigurationRefused,
                        "The image %s (%s) refuses its configuration: %s. %s"
                                .formatted(
                                        candidate.image().requested(),
                                        candidate.fit().capabilities().name(),
                                        said,
                                        fix(candidate, said))));
    }

    private static String fix(RevisionInputs candidate, String error) {
        List<String> unknown = ErrorLine.unknownFeatures(error);
        return candidate.fit().arguments().stream()
                .filter(argument -> argument.askedBy() != null && unknown.contains(argument.path()))
                .map(argument -> Compatibility.lacking(
                        requireNonNull(argument.askedBy()),
                        argument.path(),
                        candidate.fit().capabilities()))
                .findFirst()
                .orElse("Set spec.imageSpec to another image, or remove it to run the cluster's own version.");
    }
}
