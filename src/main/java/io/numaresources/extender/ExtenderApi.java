package io.numaresources.extender;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** kube-scheduler's extender protocol, for an extender that is {@code nodeCacheCapable}. */
final class ExtenderApi {
    private ExtenderApi() {}

    record Candidates(
            @JsonProperty(value = "Pod", required = true) Pod pod,

            @JsonProperty(value = "NodeNames", required = true)
            List<String> nodes) {}

    /**
     * The answer of the filter.
     *
     * @param resolvable nodes about which kube-scheduler is to call the preempt verb, or on which it is to keep a nomination
     */
    record Filtered(
            @JsonProperty("NodeNames") List<String> nodes,
            @JsonProperty("FailedNodes") Map<String, String> resolvable,
            @JsonProperty("FailedAndUnresolvableNodes") Map<String, String> rejected,
            @JsonProperty("Error") String error) {
        static Filtered passing(List<String> nodes) {
            return new Filtered(nodes, Map.of(), Map.of(), "");
        }

        static Filtered rejecting(Map<String, String> reasons, Set<String> resolvable) {
            if (resolvable.isEmpty()) {
                return new Filtered(List.of(), Map.of(), reasons, "");
            }
            var mayHelp = new HashMap<String, String>();
            var rest = new HashMap<>(reasons);
            resolvable.stream().filter(reasons::containsKey).forEach(node -> mayHelp.put(node, rest.remove(node)));
            return new Filtered(List.of(), mayHelp, rest, "");
        }
    }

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
            @JsonProperty("Pods") @Nullable List<Victim> pods,
            @JsonProperty("NumPDBViolations") long violations) {}

    record Victim(@JsonProperty("UID") String uid) {}
}
