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
        if (!cluster.schedules(facts)) {
            return unknownScheduler(facts.scheduler(), exists && answer.isEmpty(), cluster);
        }
        return Optional.ofNullable(facts.metadata().policy().fault())
                .map(fault -> "It waits, as " + fault + ".")
                .or(() -> cluster.outage().filter(_ -> exists).map(why -> "The scheduler is not Available: " + why))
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

    /** Other schedulers announce themselves nowhere, so a name is unknown unless some pod that has it was scheduled. */
    private static Optional<String> unknownScheduler(String name, boolean unanswered, ClusterSnapshot cluster) {
        boolean known = name.isEmpty()
                || name.equals("default-scheduler")
                || (!unanswered
                        && cluster.cache().pods().stream()
                                .anyMatch(other -> other.scheduler().equals(name)
                                        && (other.stage() != PodInfo.Stage.PENDING
                                                || other.has(PodInfo.Trait.UNSCHEDULABLE))));
        return known
                ? Optional.empty()
                : Optional.of("No scheduler has answered to its schedulerName \"%s\". Ours is called %s."
                        .formatted(
                                name,
                                String.join(
                                        " or ",
                                        cluster.evaluator().schedulerNames().stream()
                                                .sorted()
                                                .toList())));
    }
}
