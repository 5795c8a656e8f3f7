package io.numaresources.health.exporters;

import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.health.exporters.DegradedCause.Reason;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.ShortText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The diagnosis of exporter pods that are missing or not ready. */
public final class ExporterPods {
    /** How long a pod may be unready, with no sign of failure, before that is a problem. */
    static final Duration START_DEADLINE = Duration.ofMinutes(1);

    private ExporterPods() {}

    /** The API server rejected a DaemonSet's pod with this message. */
    public static DegradedCause rejected(String namespace, String daemonSet, String message) {
        return message.contains("violates PodSecurity")
                ? new DegradedCause(
                        Reason.PodSecurityViolation,
                        "Pod Security refuses the exporter, which mounts host paths. Run: kubectl label namespace "
                                + namespace + " pod-security.kubernetes.io/enforce=privileged --overwrite")
                : new DegradedCause(
                        Reason.ExporterPodRefused,
                        "The API server refuses the pods of DaemonSet %s: %s".formatted(daemonSet, message));
    }

    /** Notes when each pod's readiness last changed. */
    public static FirstSeenTimes firstSeen(FirstSeenTimes before, List<Pod> pods, Instant now) {
        return before.after(
                pods.stream().collect(Collectors.toMap(ExporterPods::state, PodStatuses::readinessSince)), now);
    }

    /** One problem for each cause, naming the nodes that share it. */
    public static List<DegradedCause> problems(List<Pod> pods, FirstSeenTimes firstSeen, Instant now) {
        Map<String, List<String>> placesByCause = new TreeMap<>();
        for (Pod pod : pods) {
            cause(pod, firstSeen.of(state(pod), now).plus(START_DEADLINE).isBefore(now))
                    .ifPresent(cause -> placesByCause
                            .computeIfAbsent(cause, _ -> new ArrayList<>())
                            .add(place(pod)));
        }
        return placesByCause.entrySet().stream()
                .map(entry -> new DegradedCause(
                        Reason.ExporterNotReady,
                        "The exporter on %s %s".formatted(ShortText.some(entry.getValue()), entry.getKey())))
                .toList();
    }

    private static String state(Pod pod) {
        return pod.getMetadata().getName() + " " + PodStatuses.readinessSince(pod);
    }

    private static Optional<String> cause(Pod pod, boolean overdue) {
        if (pod.isMarkedForDeletion() || PodStatuses.isReady(pod)) {
            return Optional.empty();
        }
        ContainerStatus container =
                pod.getStatus().getContainerStatuses().stream().findFirst().orElseGet(ContainerStatus::new);
        String waiting = PodStatuses.waiting(container)
                .map(ContainerStateWaiting::getReason)
                .orElse("");
        if (PodStatuses.pullFailure(pod).isPresent()) {
            return Optional.of("cannot pull the image %s. Check that the node can reach it, and spec.imagePullSecrets."
                    .formatted(container.getImage()));
        }
        if (waiting.equals("CrashLoopBackOff") || waiting.endsWith("Error") || (overdue && hasCrashed(container))) {
            return Optional.of(crash(container));
        }
        return overdue ? Optional.of(stall(pod, container, waiting)) : Optional.empty();
    }

    /** Between back-offs a crashing container runs, and its cause should not change then. */
    private static boolean hasCrashed(ContainerStatus container) {
        return container.getLastState() != null
                && container.getLastState().getTerminated() != null
                && !Boolean.TRUE.equals(container.getReady());
    }

    private static String crash(ContainerStatus container) {
        var last = container.getLastState() == null
                ? null
                : container.getLastState().getTerminated();
        if (last == null) {
            return "cannot start: " + container.getState().getWaiting().getMessage();
        }
        if ("OOMKilled".equals(last.getReason())) {
            return "is killed for lack of memory. Raise or remove the memory limit in spec.resources.";
        }
        String error = Objects.requireNonNullElse(last.getMessage(), "")
                .lines()
                .filter(line -> !line.isBlank() && !Character.isWhitespace(line.charAt(0)))
                .reduce((_, later) -> later)
                .orElse("it left no message");
        return "keeps exiting with code %d: %s".formatted(last.getExitCode(), error);
    }

    private static String stall(Pod pod, ContainerStatus container, String waiting) {
        Optional<PodCondition> unscheduled =
                PodStatuses.condition(pod, "PodScheduled").filter(is -> "False".equals(is.getStatus()));
        if (unscheduled.isPresent()) {
            return "cannot be scheduled: " + unscheduled.get().getMessage();
        }
        if (waiting.equals("ContainerCreating")) {
            return "is not being created. Check that kubeletRootDir and kubeletConfigFile exist on the node; the pod's Events have the kubelet's error.";
        }
        return container.getState() == null || Boolean.TRUE.equals(container.getReady())
                ? "is not heard from. Check the node's kubelet."
                : "runs but has published nothing. Check that it can reach the API server and the kubelet's pod-resources socket; its log has the error.";
    }

    private static String place(Pod pod) {
        return Objects.requireNonNullElse(
                pod.getSpec().getNodeName(), "pod " + pod.getMetadata().getName());
    }
}
