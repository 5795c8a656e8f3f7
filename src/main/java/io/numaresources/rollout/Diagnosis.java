package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DeploymentCondition;
import io.numaresources.compat.ErrorLine;
import io.numaresources.render.scheduler.SchedulerNames;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says in a clause why scheduler pods do not work. */
final class Diagnosis {
    private Diagnosis() {}

    /** A fault that the Deployment or a pod states outright. A pod that is merely starting has none. */
    static Optional<String> fault(Observed observed, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !Pods.isReady(pod))
                .flatMap(pod -> fault(pod, observed.evidence()).stream())
                .findFirst()
                .or(() -> Stream.ofNullable(observed.deployment())
                        .flatMap(deployment -> Stream.ofNullable(deployment.getStatus()))
                        .flatMap(status -> status.getConditions().stream())
                        .filter(condition -> condition.getType().equals("ReplicaFailure")
                                && condition.getStatus().equals("True"))
                        .map(DeploymentCondition::getMessage)
                        .findFirst());
    }

    static Optional<String> fault(Pod pod, Evidence evidence) {
        return Crash.in(pod)
                .filter(crash -> crash.isDown() || crash.isRepeated())
                .findFirst()
                .map(crash -> crash.describe(evidence))
                .or(() -> Pods.obstacle(pod).map(obstacle -> "a pod cannot start: " + obstacle));
    }

    /** For a pod that runs and does not work, which only its log explains. */
    static String stall(Pod pod, Evidence evidence) {
        String container = Pods.containers(pod).stream()
                .filter(status -> !Boolean.TRUE.equals(status.getReady()))
                .map(ContainerStatus::getName)
                .max(Comparator.comparing(SchedulerNames.SCHEDULER::equals))
                .orElse(SchedulerNames.SCHEDULER);
        String said = evidence.log(pod, container, false)
                .flatMap(ErrorLine::best)
                .map(line -> ": " + line)
                .orElse(" and logged nothing");
        return "container %s %s%s"
                .formatted(container, Pods.isReady(pod) ? "did not take its lease" : "did not become ready", said);
    }
}
