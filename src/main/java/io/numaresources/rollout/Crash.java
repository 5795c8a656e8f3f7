package io.numaresources.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.compat.ErrorLine;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;

/** A container that has ended though it should run on. */
record Crash(Pod pod, ContainerStatus container, ContainerStateTerminated end) {
    private static final Set<Integer> SIGKILL_AND_SIGTERM = Set.of(137, 143);

    static Stream<Crash> in(Pod pod) {
        return Pods.containers(pod).stream()
                .flatMap(container -> Pods.lastEnd(container).map(end -> new Crash(pod, container, end)).stream());
    }

    /** Once may be bad luck. */
    boolean isRepeated() {
        return container.getRestartCount() + (isDown() ? 1 : 0) >= 2;
    }

    boolean isDown() {
        return Pods.runningSince(container).isEmpty();
    }

    boolean wasKilledFromOutside() {
        return SIGKILL_AND_SIGTERM.contains(end.getExitCode()) && !"OOMKilled".equals(end.getReason());
    }

    Instant time() {
        return Times.parse(end.getFinishedAt());
    }

    /** With the container's own error. */
    String describe(Evidence evidence) {
        String said = evidence.log(
                        pod, container.getName(), Pods.ended(container).isEmpty())
                .flatMap(ErrorLine::best)
                .or(() -> ErrorLine.best(requireNonNullElse(end.getMessage(), "")))
                .orElse("it logged nothing");
        String how =
                "OOMKilled".equals(end.getReason()) ? "ran out of memory" : "exited with code " + end.getExitCode();
        return "container %s %s: %s".formatted(container.getName(), how, said);
    }
}
