package io.numaresources.extender;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NodeResourceTopology;
import java.util.List;

/**
 * One mapper for watches and verbs, which skips the bulky fields that placement never reads. The extender writes no
 * object back, so nothing is lost.
 */
record LeanJson(ObjectMapper mapper, KubernetesSerialization serialization) {
    @JsonIgnoreProperties({
        "managedFields",
        "ownerReferences",
        "volumes",
        "volumeMounts",
        "ephemeralContainers",
        "securityContext",
        "lifecycle",
        "livenessProbe",
        "readinessProbe",
        "startupProbe",
        "images"
    })
    private interface Skipped {}

    static LeanJson create() {
        var mapper = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> type :
                List.of(ObjectMeta.class, PodSpec.class, Container.class, ContainerStatus.class, NodeStatus.class)) {
            mapper.addMixIn(type, Skipped.class);
        }
        var serialization = new KubernetesSerialization(mapper, false);
        // A kind that is not registered is read twice.
        List.of(Pod.class, Node.class, DaemonSet.class, Lease.class, Status.class, NodeResourceTopology.class)
                .forEach(serialization::registerKubernetesResource);
        return new LeanJson(mapper, serialization);
    }
}
