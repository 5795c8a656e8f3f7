package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerRenderContext;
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
 * @param firstSeen when the leases and the pods last changed, by our own clock
 * @param rival a Deployment of the same resource in another namespace, left by another operator
 */
public record ObservedState(
        NUMAResourcesScheduler resource,
        SchedulerRenderContext renderContext,
        Instant now,
        @Nullable Deployment deployment,
        List<Pod> pods,
        List<Pod> unboundPods,
        List<Job> jobs,
        List<ConfigMap> configMaps,
        List<Lease> leases,
        FirstSeenTimes firstSeen,
        List<NodeSummary> nodes,
        @Nullable ObjectName rival,
        DiagnosticSource diagnostics) {

    /** The Deployment's pods that are neither finished nor on their way out. */
    public List<Pod> schedulerPods() {
        return pods.stream()
                .filter(pod -> SchedulerNames.SCHEDULER.equals(
                        pod.getMetadata().getLabels().get(SchedulerNames.APP)))
                .filter(pod -> !pod.isMarkedForDeletion() && !PodStatuses.isFinished(pod))
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                .toList();
    }

    public List<Pod> podsOf(Revision revision) {
        return schedulerPods().stream().filter(revision::owns).toList();
    }

    public Optional<Lease> lease(String name) {
        return leases.stream()
                .filter(lease -> lease.getMetadata().getName().equals(name))
                .findFirst();
    }

    /** Whether the Deployment has been set to this revision. */
    public boolean deploys(Revision revision) {
        return deployment != null && Revision.labelOf(deployment).equals(Optional.of(revision.name()));
    }

    /** The time as status records it. */
    public String stamp() {
        return now.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public boolean isPast(Instant start, Duration allowed) {
        return now.isAfter(start.plus(allowed));
    }
}
