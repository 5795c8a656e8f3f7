package io.numaresources.rollout;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.rollout.checks.Permission;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Runs pods by the behaviour of their images. */
final class FakeKubelet implements DiagnosticSource {
    final Map<String, FakeImage> images = new HashMap<>();
    boolean logsReadable = true;
    boolean schedulable = true;

    /** Whether a user holds a permission. */
    BiPredicate<String, Permission> authorizer = (_, _) -> false;

    private final Map<String, String> logs = new HashMap<>();
    private final Set<String> stalled = new HashSet<>();

    /** Brings the pod's status up to date. The configuration is null if its ConfigMap does not exist. */
    void sync(Pod pod, String config, Instant now) {
        if (pod.getSpec().getNodeName() == null && !schedulable) {
            pod.setStatus(new PodStatusBuilder()
                    .addNewCondition()
                    .withType("PodScheduled")
                    .withStatus("False")
                    .withMessage("0/2 nodes are available")
                    .endCondition()
                    .build());
            return;
        }
        pod.getSpec().setNodeName("node-0");
        if (config == null) {
            return;
        }
        List<ContainerStatus> statuses = pod.getSpec().getContainers().stream()
                .filter(container -> !container.getName().equals("extender"))
                .map(container -> run(pod, container, config, now))
                .toList();
        boolean ready = statuses.stream().allMatch(status -> status.getState().getRunning() != null);
        pod.setStatus(new PodStatusBuilder()
                .withContainerStatuses(statuses)
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .withLastTransitionTime(
                        (ready == PodStatuses.isReady(pod) ? PodStatuses.readinessSince(pod) : now).toString())
                .endCondition()
                .build());
    }

    boolean canLead(Pod pod) {
        return PodStatuses.isReady(pod) && !stalled.contains(pod.getMetadata().getName());
    }

    private ContainerStatus run(Pod pod, Container container, String config, Instant now) {
        Optional<ContainerStatus> before = PodStatuses.container(pod, container.getName());
        ContainerStatusBuilder status =
                new ContainerStatusBuilder().withName(container.getName()).withRestartCount(0);
        FakeImage image = images.get(container.getImage());
        if (image == null) {
            return status.withNewState()
                    .withNewWaiting("not found", "ErrImagePull")
                    .endState()
                    .build();
        }
        status.withImageID(before.map(ContainerStatus::getImageID).orElse(image.id));
        String key = pod.getMetadata().getName() + "/" + container.getName();
        if (!container.getCommand().equals(List.of(image.binary))) {
            return ended(status, 128, "StartError", now);
        }
        if (container.getArgs().contains("--version=raw")) {
            logs.put(key, image.version);
            return ended(status, 0, "Completed", now);
        }
        boolean probe = container.getArgs().contains("--secure-port=0");
        String error =
                Optional.ofNullable(image.rejection.apply(config)).orElse(probe ? null : image.crash.apply(config));
        logs.put(key, requireNonNullElse(error, probe ? "kind: KubeSchedulerConfiguration" : image.log));
        if (error != null) {
            return ended(
                    status.withRestartCount(
                            before.map(old -> old.getRestartCount() + 1).orElse(0)),
                    1,
                    "Error",
                    now);
        }
        if (probe && !image.hangs) {
            return ended(status, 0, "Completed", now);
        }
        if (image.stalls.test(config)) {
            stalled.add(pod.getMetadata().getName());
        }
        return status.withNewState()
                .withNewRunning(
                        before.flatMap(PodStatuses::runningSince).orElse(now).toString())
                .endState()
                .build();
    }

    private static ContainerStatus ended(ContainerStatusBuilder status, int code, String reason, Instant now) {
        return status.withNewState()
                .withNewTerminated()
                .withExitCode(code)
                .withReason(reason)
                .withMessage(code == 128 ? "exec: no such file or directory" : null)
                .withFinishedAt(now.toString())
                .endTerminated()
                .endState()
                .build();
    }

    @Override
    public Optional<String> log(Pod pod, String container, boolean previous) {
        return Optional.ofNullable(logs.get(pod.getMetadata().getName() + "/" + container))
                .filter(_ -> logsReadable);
    }

    @Override
    public Optional<String> warningAbout(Job job) {
        return Optional.of("exceeded quota");
    }

    @Override
    public boolean allows(String user, List<String> groups, Permission permission) {
        return authorizer.test(user, permission);
    }
}
