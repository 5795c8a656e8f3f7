package io.numaresources.operator.autoscaling;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.numaresources.autoscaling.Autoscaler;
import io.numaresources.autoscaling.NodeMarks;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The writer of the annotations and labels that an autoscaler reads on nodes. It patches only what differs. */
final class NodeMarker {
    private static final int MOST_PATCHES_AT_ONCE = 100;

    /** The client's own mapper would leave out the nulls of a patch. */
    private static final ObjectMapper JSON = new ObjectMapper();

    private final KubernetesClient client;
    private final SchedulerCache cache;
    private final Map<String, NodeMarks> marks = new ConcurrentHashMap<>();

    NodeMarker(KubernetesClient client, SchedulerCache cache) {
        this.client = client;
        this.cache = cache;
    }

    void nodeSeen(Node node) {
        marks.put(node.getMetadata().getName(), NodeMarks.of(node.getMetadata()));
    }

    void mark(Optional<Autoscaler> autoscaler, Set<String> keep, Set<String> excluded) {
        marks.keySet().removeIf(name -> cache.snapshot(name).facts().isEmpty());
        int patches = 0;
        for (var entry : marks.entrySet()) {
            String name = entry.getKey();
            NodeSummary node = cache.snapshot(name).facts().orElse(null);
            Map<String, Object> patch = node == null
                    ? Map.of()
                    : entry.getValue().patch(node, autoscaler, keep.contains(name), excluded.contains(name));
            if (!patch.isEmpty() && patches++ < MOST_PATCHES_AT_ONCE) {
                WriteRaces.ignoring(() -> client.nodes()
                        .withName(name)
                        .patch(
                                PatchContext.of(PatchType.JSON_MERGE),
                                JSON.valueToTree(Map.of("metadata", patch)).toString()));
            }
        }
    }

    /** Those of the nodes on which somebody has given the autoscaler's annotation another value. */
    List<String> overruled(Optional<Autoscaler> autoscaler, Set<String> keep) {
        return keep.stream()
                .filter(name -> Optional.ofNullable(marks.get(name))
                        .flatMap(node -> autoscaler.filter(node::overrules))
                        .isPresent())
                .toList();
    }
}
