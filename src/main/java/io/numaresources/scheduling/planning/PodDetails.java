package io.numaresources.scheduling.planning;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.numaresources.k8s.Timestamps;
import io.numaresources.kubelet.pod.PodMetadata;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What planning needs to know of every pod beside its {@link PodInfo}.
 *
 * @param owner the uid of its controller, or the empty string
 * @param deletion when its grace period ends, once it is terminating
 */
public record PodDetails(
        Map<String, String> labels,
        Set<Feature> features,
        Duration grace,
        @Nullable Instant deletion,
        String owner,
        @Nullable GangLabel gang) {
    /** The reason of the condition DisruptionTarget on a victim. */
    public static final String PREEMPTED_REASON = "PreemptionByScheduler";

    private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);
    private static final Duration LONGEST_GRACE = Duration.ofDays(365);

    static final PodDetails UNKNOWN = new PodDetails(Map.of(), Set.of(), DEFAULT_GRACE, null, "", null);

    public enum Feature {
        HOST_PORTS,
        ANTI_AFFINITY,
        /** It has a volume claim or a DRA claim. */
        CLAIMS,
        EMPTY_DIR,
        SUCCEEDED,
        PREEMPTED
    }

    public static PodDetails of(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        Long grace = pod.getSpec().getTerminationGracePeriodSeconds();
        return new PodDetails(
                PodMetadata.labelsOf(metadata),
                features(pod),
                grace == null ? DEFAULT_GRACE : Duration.ofSeconds(Math.clamp(grace, 0, LONGEST_GRACE.toSeconds())),
                metadata.getDeletionTimestamp() == null ? null : Timestamps.parse(metadata.getDeletionTimestamp()),
                metadata.getOwnerReferences().stream()
                        .findFirst()
                        .map(OwnerReference::getUid)
                        .orElse("")
                        .intern(),
                GangLabel.of(metadata));
    }

    public boolean has(Feature feature) {
        return features.contains(feature);
    }

    private static Set<Feature> features(Pod pod) {
        PodSpec spec = pod.getSpec();
        PodStatus status = requireNonNullElseGet(pod.getStatus(), PodStatus::new);
        var features = new ArrayList<Feature>();
        if (!PodConstraints.hostPorts(spec).isEmpty()) {
            features.add(Feature.HOST_PORTS);
        }
        if (!PodConstraints.antiAffinity(spec).isEmpty()) {
            features.add(Feature.ANTI_AFFINITY);
        }
        if (!spec.getResourceClaims().isEmpty()
                || spec.getVolumes().stream()
                        .anyMatch(
                                volume -> volume.getPersistentVolumeClaim() != null || volume.getEphemeral() != null)) {
            features.add(Feature.CLAIMS);
        }
        if (spec.getVolumes().stream().anyMatch(volume -> volume.getEmptyDir() != null)) {
            features.add(Feature.EMPTY_DIR);
        }
        if ("Succeeded".equals(status.getPhase())) {
            features.add(Feature.SUCCEEDED);
        }
        if (status.getConditions().stream()
                .anyMatch(condition ->
                        PREEMPTED_REASON.equals(condition.getReason()) && "True".equals(condition.getStatus()))) {
            features.add(Feature.PREEMPTED);
        }
        return Set.copyOf(features);
    }
}
