package io.numaresources.extender;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;

/** kube-scheduler's extender protocol, for an extender that is {@code nodeCacheCapable}. */
final class ExtenderApi {
    private ExtenderApi() {}

    record Candidates(
            @JsonProperty(value = "Pod", required = true) Pod pod,

            @JsonProperty(value = "NodeNames", required = true)
            List<String> nodes) {}

    /** Evicting pods helps on no node that kube-scheduler's own filters passed, so every failure is unresolvable. */
    record Filtered(
            @JsonProperty("NodeNames") List<String> nodes,
            @JsonProperty("FailedAndUnresolvableNodes") Map<String, String> rejected,
            @JsonProperty("Error") String error) {}

    record Score(
            @JsonProperty("Host") String node,
            @JsonProperty("Score") int score) {}

    record Bind(
            @JsonProperty(value = "PodNamespace", required = true)
            String namespace,

            @JsonProperty(value = "PodName", required = true)
            String name,

            @JsonProperty(value = "PodUID", required = true) String uid,
            @JsonProperty(value = "Node", required = true) String node) {}

    record Bound(@JsonProperty("Error") String error) {}

    record Preemption(
            @JsonProperty(value = "Pod", required = true) Pod pod,

            @JsonProperty(value = "NodeNameToMetaVictims", required = true)
            Map<String, Victims> victims) {}

    record Approved(@JsonProperty("NodeNameToMetaVictims") Map<String, Victims> victims) {}

    record Victims(
            @JsonProperty("Pods") List<Victim> pods,
            @JsonProperty("NumPDBViolations") long violations) {}

    record Victim(@JsonProperty("UID") String uid) {}
}
