package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.health.Onsets;
import io.numaresources.placement.NodeFacts;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.Site;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one pass sees it.
 *
 * @param pods of the scheduler, the probe and the trial
 * @param unboundPods the pods of any namespace that have no node and a scheduling error, with little else
 * @param onsets when the leases and the pods last changed, by our own clock
 * @param rival a Deployment of the same resource in another namespace, left by another operator
 */
public record Observed(
        NUMAResourcesScheduler resource,
        Site site,
        Instant now,
        @Nullable Deployment deployment,
        List<Pod> pods,
        List<Pod> unboundPods,
        List<Job> jobs,
        List<ConfigMap> configMaps,
        List<Lease> leases,
        Onsets onsets,
        List<NodeFacts> nodes,
        @Nullable ObjectName rival,
        Evidence evidence) {

    /** The Deployment's pods that are neither finished nor on their way out. */
    List<Pod> schedulerPods() {
        return pods.stream()
                .filter(pod -> SchedulerNames.SCHEDULER.equals(
                        pod.getMetadata().getLabels().get(SchedulerNames.APP)))
                .filter(pod -> !pod.isMarkedForDeletion() && !Pods.isFinished(pod))
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                .toList();
    }

    List<Pod> podsOf(Revision revision) {
        return schedulerPods().stream().filter(revision::owns).toList();
    }

    Optional<Lease> lease(String name) {
        return leases.stream()
                .filter(lease -> lease.getMetadata().getName().equals(name))
                .findFirst();
    }

    /** Whether the Deployment has been set to this revision. */
    boolean deploys(Revision revision) {
        return deployment != null && Revision.labelOf(deployment).equals(Optional.of(revision.name()));
    }

    /** The time as status records it. */
    String stamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    boolean isPast(Instant start, Duration allowed) {
        return now.isAfter(start.plus(allowed));
    }
}
