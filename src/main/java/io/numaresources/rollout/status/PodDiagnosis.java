package io.numaresources.rollout.status;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DeploymentCondition;
import io.numaresources.compat.ErrorLine;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.DiagnosticSource;
import io.numaresources.rollout.ObservedState;
import io.numaresources.rollout.checks.ContainerCrash;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The reason, in a clause, why scheduler pods do not work. */
public final class PodDiagnosis {
    private PodDiagnosis() {}

    /** A fault that the Deployment or a pod states outright. A pod that is merely starting has none. */
    public static Optional<String> fault(ObservedState observed, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !PodStatuses.isReady(pod))
                .flatMap(pod -> fault(pod, observed.diagnostics()).stream())
                .findFirst()
                .or(() -> Stream.ofNullable(observed.deployment())
                        .flatMap(deployment -> Stream.ofNullable(deployment.getStatus()))
                        .flatMap(status -> status.getConditions().stream())
                        .filter(condition -> condition.getType().equals("ReplicaFailure")
                                && condition.getStatus().equals("True"))
                        .map(DeploymentCondition::getMessage)
                        .findFirst());
    }

    public static Optional<String> fault(Pod pod, DiagnosticSource diagnostics) {
        return ContainerCrash.in(pod)
                .filter(crash -> crash.isDown() || crash.isRepeated())
                .findFirst()
                .map(crash -> crash.describe(diagnostics))
                .or(() -> PodStatuses.obstacle(pod).map(obstacle -> "a pod cannot start: " + obstacle));
    }

    /** For a pod that runs and does not work, which only its log explains. */
    public static String stall(Pod pod, DiagnosticSource diagnostics) {
        String container = PodStatuses.containers(pod).stream()
                .filter(status -> !Boolean.TRUE.equals(status.getReady()))
                .map(ContainerStatus::getName)
                .max(Comparator.comparing(SchedulerNames.SCHEDULER::equals))
                .orElse(SchedulerNames.SCHEDULER);
        String said = diagnostics
                .log(pod, container, false)
                .flatMap(ErrorLine::best)
                .map(line -> ": " + line)
                .orElse(" and logged nothing");
        return "container %s %s%s"
                .formatted(
                        container, PodStatuses.isReady(pod) ? "did not take its lease" : "did not become ready", said);
    }
}
