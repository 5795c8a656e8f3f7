package io.numaresources.k8s;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The readers of what a pod's status says about its containers. */
public final class PodStatuses {
    private static final Set<String> PULL_FAILURES = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "ImageInspectError",
            "RegistryUnavailable",
            "SignatureValidationFailed");

    private PodStatuses() {}

    public static boolean isReady(Pod pod) {
        return condition(pod, "Ready")
                .filter(ready -> "True".equals(ready.getStatus()))
                .isPresent();
    }

    /** Since when the pod has been ready, or not ready. */
    public static Instant readinessSince(Pod pod) {
        return condition(pod, "Ready")
                .map(PodCondition::getLastTransitionTime)
                .map(Timestamps::parse)
                .orElse(Timestamps.created(pod));
    }

    /** Whether the pod has a node and a container that has never run, as while an image is pulled. */
    public static boolean awaitsContainer(Pod pod) {
        return containers(pod).stream()
                .anyMatch(status ->
                        runningSince(status).isEmpty() && lastEnd(status).isEmpty());
    }

    public static boolean isFinished(Pod pod) {
        return pod.getStatus() != null
                && Stream.of("Failed", "Succeeded")
                        .anyMatch(phase -> phase.equals(pod.getStatus().getPhase()));
    }

    public static List<ContainerStatus> containers(Pod pod) {
        return pod.getStatus() == null ? List.of() : pod.getStatus().getContainerStatuses();
    }

    public static Optional<ContainerStatus> container(Pod pod, String name) {
        return containers(pod).stream()
                .filter(status -> status.getName().equals(name))
                .findFirst();
    }

    public static Optional<ContainerStateWaiting> waiting(ContainerStatus status) {
        return Optional.ofNullable(status.getState()).map(ContainerState::getWaiting);
    }

    public static Optional<Instant> runningSince(ContainerStatus status) {
        return Optional.ofNullable(status.getState())
                .map(ContainerState::getRunning)
                .map(running -> Timestamps.parse(running.getStartedAt()));
    }

    /** How the present run ended, if it has. */
    public static Optional<ContainerStateTerminated> ended(ContainerStatus status) {
        return Optional.ofNullable(status.getState()).map(ContainerState::getTerminated);
    }

    /** How the latest run that ended did so. */
    public static Optional<ContainerStateTerminated> lastEnd(ContainerStatus status) {
        return ended(status).or(() -> Optional.ofNullable(status.getLastState()).map(ContainerState::getTerminated));
    }

    /** The kubelet's words, if it cannot get one of the pod's images. */
    public static Optional<String> pullFailure(Pod pod) {
        return containers(pod).stream()
                .flatMap(status -> waiting(status).stream())
                .filter(waiting -> waiting.getReason() != null && PULL_FAILURES.contains(waiting.getReason()))
                .map(waiting -> requireNonNullElse(waiting.getMessage(), waiting.getReason()))
                .findFirst();
    }

    /** Why a container of the pod has not started, as far as the pod tells. */
    public static Optional<String> obstacle(Pod pod) {
        return condition(pod, "PodScheduled")
                .filter(scheduled -> "False".equals(scheduled.getStatus()))
                .map(PodCondition::getMessage)
                .or(() -> Optional.ofNullable(pod.getStatus()).map(PodStatus::getMessage))
                .or(() -> containers(pod).stream()
                        .flatMap(status -> waiting(status).stream())
                        .map(ContainerStateWaiting::getMessage)
                        .filter(Objects::nonNull)
                        .findFirst());
    }

    /** The error with which the pod's last scheduling attempt ended. A pod that merely does not fit has none. */
    public static Optional<String> schedulerError(Pod pod) {
        return condition(pod, "PodScheduled")
                .filter(scheduled ->
                        "False".equals(scheduled.getStatus()) && "SchedulerError".equals(scheduled.getReason()))
                .map(PodCondition::getMessage);
    }

    public static Optional<PodCondition> condition(Pod pod, String type) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }
}
