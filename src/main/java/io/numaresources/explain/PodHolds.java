package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.numaresources.kubelet.ErrorWording;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What keeps a pod Pending whatever room there is. */
final class PodHolds {
    /** kube-scheduler's words for what we cannot see. Its "no new claims to deallocate" is in every message. */
    private static final Pattern UNSEEN = Pattern.compile("(?i)volume|resourceclaim|cannot allocate all claims");

    private PodHolds() {}

    static Optional<String> of(Pod pod, PodInfo facts, boolean exists, boolean fits, ClusterSnapshot cluster) {
        if (pod.getSpec().getNodeName() != null) {
            return Optional.empty();
        }
        // A manifest's gates are for its own controller to remove.
        if (exists && !pod.getSpec().getSchedulingGates().isEmpty()) {
            return Optional.of(
                    "It is held by the scheduling gate %s. No scheduler looks at it until whoever set that removes it."
                            .formatted(ErrorWording.list(pod.getSpec().getSchedulingGates().stream()
                                    .map(PodSchedulingGate::getName)
                                    .toList())));
        }
        Optional<String> answer = lastAnswer(pod);
        return cluster.facts()
                .holdOn(facts, exists && answer.isEmpty())
                .or(() -> cluster.outage()
                        .filter(_ -> exists && cluster.schedules(facts))
                        .map(why -> "The scheduler is not Available: " + why))
                .or(() -> answer.filter(
                                message -> (fits && UNSEEN.matcher(message).find()) || message.contains("forbidden"))
                        .map(message -> "The scheduler turned it away for what is not checked here: " + message));
    }

    static Optional<String> lastAnswer(Pod pod) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "PodScheduled".equals(condition.getType()) && condition.getMessage() != null)
                .map(PodCondition::getMessage)
                .findFirst();
    }
}
