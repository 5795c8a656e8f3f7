package io.numaresources.kubelet.pod;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.numaresources.api.Names;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo.Role;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.kubelet.pod.PodInfo.Trait;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The converter from a pod to its {@link PodInfo}. */
final class PodInfoReader {
    private PodInfoReader() {}

    static PodInfo read(Pod pod, UnaryOperator<PodDemand> shared) {
        var metadata = pod.getMetadata();
        PodStatus status = Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        String node = orEmpty(pod.getSpec().getNodeName());
        Stage stage = stage(node, status);
        Instant since = condition(status, "PodScheduled")
                .map(PodCondition::getLastTransitionTime)
                .or(() -> Optional.ofNullable(metadata.getCreationTimestamp()))
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
        return new PodInfo(
                new PodName(orEmpty(metadata.getNamespace()).intern(), orEmpty(metadata.getName())),
                orEmpty(metadata.getUid()),
                (stage == Stage.PENDING ? orEmpty(status.getNominatedNodeName()) : node).intern(),
                orEmpty(pod.getSpec().getSchedulerName()).intern(),
                shared.apply(PodDemand.of(pod)),
                Objects.requireNonNullElse(pod.getSpec().getPriority(), 0),
                stage,
                metadata.getDeletionTimestamp() != null,
                role(pod, status),
                traits(pod, stage, status),
                PodMetadata.of(metadata),
                since,
                since,
                rejection(status));
    }

    private static Set<Trait> traits(Pod pod, Stage stage, PodStatus status) {
        var traits = EnumSet.noneOf(Trait.class);
        if (List.of("Never", "OnFailure").contains(orEmpty(pod.getSpec().getRestartPolicy()))) {
            traits.add(Trait.RUNS_TO_COMPLETION);
        }
        if (pod.getMetadata().getOwnerReferences().stream().anyMatch(owner -> "DaemonSet".equals(owner.getKind()))) {
            traits.add(Trait.DAEMON);
        }
        String uid = pod.getMetadata().getUid();
        if (uid != null && uid.equals(pod.getMetadata().getAnnotations().get(PodInfo.BOUND_ANNOTATION))) {
            traits.add(Trait.BOUND_BY_US);
        }
        if (stage == Stage.PENDING
                && status.getConditions().stream().anyMatch(found -> "Unschedulable".equals(found.getReason()))) {
            traits.add(Trait.UNSCHEDULABLE);
        }
        return Set.copyOf(traits);
    }

    private static Stage stage(String node, PodStatus status) {
        if ("Succeeded".equals(status.getPhase()) || "Failed".equals(status.getPhase())) {
            return Stage.FINISHED;
        }
        if (node.isEmpty()) {
            return Stage.PENDING;
        }
        if ("Running".equals(status.getPhase())
                || status.getContainerStatuses().stream().anyMatch(PodInfoReader::ran)) {
            return Stage.STARTED;
        }
        // A rejected pod gets a start time too, but no container statuses.
        return status.getContainerStatuses().isEmpty() ? Stage.BOUND : Stage.ADMITTED;
    }

    /** A pod that ran and was then rejected by a restarted kubelet says nothing about the next one. */
    private static @Nullable String rejection(PodStatus status) {
        String reason = orEmpty(status.getReason());
        boolean rejected = "Failed".equals(status.getPhase())
                && (PodInfo.REJECTION_REASONS.contains(reason) || reason.startsWith(PodInfo.OUT_OF))
                && Stream.concat(status.getInitContainerStatuses().stream(), status.getContainerStatuses().stream())
                        .noneMatch(PodInfoReader::ran);
        return rejected ? reason : null;
    }

    private static boolean ran(ContainerStatus container) {
        return !orEmpty(container.getContainerID()).isEmpty();
    }

    private static Role role(Pod pod, PodStatus status) {
        if (pod.getMetadata().getAnnotations().containsKey("kubernetes.io/config.mirror")) {
            return Role.MIRROR;
        }
        boolean exporter = Names.hasExporterLabel(pod.getMetadata().getLabels());
        return exporter && condition(status, "Ready").isPresent() ? Role.READY_EXPORTER : Role.WORKLOAD;
    }

    private static Optional<PodCondition> condition(PodStatus status, String type) {
        return status.getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findAny();
    }

    private static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }
}
