package io.numaresources.rollout.checks;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.ErrorLine;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.DiagnosticSource;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;

/** A container that has ended though it should run on. */
public record ContainerCrash(Pod pod, ContainerStatus container, ContainerStateTerminated end) {
    private static final int SIGKILL = 137;
    private static final Set<Integer> SIGKILL_AND_SIGTERM = Set.of(SIGKILL, 143);

    public static Stream<ContainerCrash> in(Pod pod) {
        return PodStatuses.containers(pod).stream()
                .flatMap(container ->
                        PodStatuses.lastEnd(container).map(end -> new ContainerCrash(pod, container, end)).stream())
                .filter(crash -> crash.isDown() || !crash.mayFollowOutage());
    }

    /** The extender kills kube-scheduler after an outage of the API server, which says nothing of its revision. */
    private boolean mayFollowOutage() {
        return container.getName().equals(SchedulerNames.SCHEDULER)
                && end.getExitCode() == SIGKILL
                && wasKilledFromOutside();
    }

    /** Once may be bad luck. */
    public boolean isRepeated() {
        return container.getRestartCount() + (isDown() ? 1 : 0) >= 2 && !mayFollowOutage();
    }

    public boolean isDown() {
        return PodStatuses.runningSince(container).isEmpty();
    }

    public boolean wasKilledFromOutside() {
        return SIGKILL_AND_SIGTERM.contains(end.getExitCode()) && !"OOMKilled".equals(end.getReason());
    }

    Instant time() {
        return Timestamps.parse(end.getFinishedAt());
    }

    /** With the container's own error. */
    public String describe(DiagnosticSource diagnostics) {
        String said = diagnostics
                .log(pod, container.getName(), PodStatuses.ended(container).isEmpty())
                .flatMap(ErrorLine::best)
                .or(() -> ErrorLine.best(requireNonNullElse(end.getMessage(), "")))
                .orElse("it logged nothing");
        String how = "OOMKilled".equals(end.getReason())
                ? "ran out of memory"
                : mayFollowOutage()
                        ? "was killed, as the extender does after an outage of the API server"
                        : "exited with code " + end.getExitCode();
        return "container %s %s: %s".formatted(container.getName(), how, said);
    }
}
