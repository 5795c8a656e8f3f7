package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodMetadata;
import io.numaresources.scheduling.planning.PodDetails;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The patches of pods' status. Each names the pod's uid, so that it cannot hit a successor. */
record PodStatusWriter(KubernetesClient client, ExtenderSettings settings, InstantSource clock) {

    /** Has kube-scheduler try the pod again. */
    void requeue(PodInfo pod) {
        requeue(pod, Map.of());
    }

    /** The same, with a nominated node, or none for the empty string. */
    void nominate(PodInfo pod, String node) {
        requeue(pod, Map.of("nominatedNodeName", node));
    }

    void annotateZones(PodInfo pod, String zones) {
        patch(pod, Map.of("annotations", Map.of(PodMetadata.ZONES_ANNOTATION, zones)), Map.of());
    }

    /** As kube-scheduler marks its victims. */
    void markPreempted(PodInfo victim) {
        String message = settings.schedulerName() + ": preempting to accommodate a higher priority pod";
        patch(
                victim,
                Map.of(),
                Map.of("conditions", List.of(condition("DisruptionTarget", PodDetails.PREEMPTED_REASON, message))));
    }

    private void requeue(PodInfo pod, Map<String, String> fields) {
        Instant now = clock.instant();
        var status = new HashMap<String, Object>(fields);
        status.put(
                "conditions",
                List.of(condition(
                        Names.RETRY_REQUESTED,
                        "TopologyChanged",
                        "The NUMA topology of a node changed at " + now + ".")));
        patch(
                pod,
                settings.wakeByAnnotation()
                        ? Map.of("annotations", Map.of(Names.RETRY_REQUESTED, now.toString()))
                        : Map.of(),
                status);
    }

    private Map<String, String> condition(String type, String reason, String message) {
        return Map.of(
                "type",
                type,
                "status",
                "True",
                "reason",
                reason,
                "message",
                message,
                "lastTransitionTime",
                clock.instant().truncatedTo(ChronoUnit.SECONDS).toString());
    }

    private void patch(PodInfo pod, Map<String, ?> moreMetadata, Map<String, ?> status) {
        var metadata = new HashMap<String, Object>(moreMetadata);
        metadata.put("uid", pod.uid());
        client.pods()
                .inNamespace(pod.name().namespace())
                .withName(pod.name().name())
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.STRATEGIC_MERGE),
                        client.getKubernetesSerialization().asJson(Map.of("metadata", metadata, "status", status)));
    }
}
