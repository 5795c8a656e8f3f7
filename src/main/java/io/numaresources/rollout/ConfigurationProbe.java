package io.numaresources.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ErrorLine;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Reason;
import io.numaresources.render.scheduler.Candidate;
import io.numaresources.render.scheduler.SchedulerNames;
import java.util.List;
import java.util.Optional;

/** Judges the pod in which an image reads the configuration that was rendered for it. */
final class ConfigurationProbe {
    private ConfigurationProbe() {}

    static Outcome judge(Observed observed, Candidate candidate, Pod pod) {
        Optional<Problem> mismatch = ImagePin.mismatch(candidate.image(), List.of(pod));
        if (mismatch.isPresent()) {
            return new Outcome.Failed(mismatch.get(), true);
        }
        ContainerStatus container =
                Pods.container(pod, SchedulerNames.SCHEDULER).orElse(null);
        if (container == null) {
            return new Outcome.Waiting();
        }
        ContainerStateTerminated end = Pods.ended(container).orElse(null);
        if (end == null) {
            return JobRun.waitFor(observed, candidate.settings(), container, "read its configuration");
        }
        boolean identified = candidate.fit().capabilities().basis() != Capabilities.Basis.UNIDENTIFIED;
        if (end.getExitCode() == 0 && identified) {
            return new Outcome.Passed(candidate.image());
        }
        if ("StartError".equals(end.getReason()) || new Crash(pod, container, end).wasKilledFromOutside()) {
            return Outcome.passingFault(
                    Reason.ProbeNotStarted,
                    "The probe's container was stopped before it could answer: "
                            + requireNonNullElse(end.getMessage(), "exit code " + end.getExitCode()) + ".");
        }
        return observed.evidence()
                .log(pod, container.getName(), false)
                .map(log -> verdict(candidate, end.getExitCode(), log, identified))
                .orElse(new Outcome.Waiting());
    }

    private static Outcome verdict(Candidate candidate, int exitCode, String log, boolean identified) {
        if (exitCode == 0 && (log.contains("KubeSchedulerConfiguration") || log.contains("Wrote configuration"))) {
            return new Outcome.Passed(candidate.image());
        }
        String said = ErrorLine.best(log).orElse("nothing");
        if (exitCode == 0 || (!identified && ErrorLine.refusal(log).isEmpty())) {
            return Outcome.refused(
                    Reason.NotAScheduler,
                    "The program in %s does not act like kube-scheduler: it exited with code %d and said: %s. Set spec.imageSpec to a kube-scheduler image, or remove it."
                            .formatted(candidate.image().requested(), exitCode, said));
        }
        return Outcome.lesson(candidate, said)
                .orElseGet(() -> Outcome.refused(
                        Reason.ConfigurationRefused,
                        "The image %s (%s) refuses its configuration: %s. %s"
                                .formatted(
                                        candidate.image().requested(),
                                        candidate.fit().capabilities().name(),
                                        said,
                                        fix(candidate, said))));
    }

    private static String fix(Candidate candidate, String error) {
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
