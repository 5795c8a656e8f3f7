package io.numaresources.operator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.health.Conditions;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/** Writes one field manager's share of a cluster-scoped resource's status, and only if that share has changed. */
public final class StatusWriter {
    private static final String CONDITIONS = "conditions";
    private static final String STATUS = "status";

    private final KubernetesClient client;
    private final KubernetesSerialization json;
    private final Clock clock;
    private final String manager;

    StatusWriter(KubernetesClient client, Clock clock, String manager) {
        this.client = client;
        this.json = client.getKubernetesSerialization();
        this.clock = clock;
        this.manager = manager;
    }

    /**
     * Dates the conditions, stamps them with the resource's generation, and applies the status. What this manager
     * wrote earlier and leaves out now is removed.
     *
     * @return the conditions whose status or reason changed
     */
    public List<Condition> write(HasMetadata resource, Object status) {
        ObjectMeta metadata = resource.getMetadata();
        // Read afresh: the cache may predate our last write, and transition times would then move.
        var handle = client.genericKubernetesResources(ResourceDefinitionContext.fromResourceType(resource.getClass()))
                .withName(metadata.getName());
        GenericKubernetesResource live = handle.get();
        if (live == null || !live.getMetadata().getUid().equals(metadata.getUid())) {
            return List.of();
        }
        JsonNode current = tree(live).path(STATUS);
        List<Condition> previous = conditionsOf(current);
        ObjectNode next = (ObjectNode) tree(status);
        List<Condition> conditions =
                Conditions.carryOver(previous, conditionsOf(next), metadata.getGeneration(), clock.instant());
        next.remove(CONDITIONS);

        boolean same = previous.containsAll(conditions)
                && next.properties().stream().allMatch(field -> field.getValue().equals(current.get(field.getKey())))
                && !dropsAnything(owned(live), next, conditions);
        if (same) {
            return List.of();
        }
        if (!conditions.isEmpty()) {
            next.set(CONDITIONS, tree(conditions));
        }
        GenericKubernetesResource patch = new GenericKubernetesResourceBuilder()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNewMetadata()
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .endMetadata()
                .addToAdditionalProperties(STATUS, next)
                .build();
        handle.subresource(STATUS)
                .patch(
                        new PatchContext.Builder()
                                .withPatchType(PatchType.SERVER_SIDE_APPLY)
                                .withFieldManager(manager)
                                .withForce(true)
                                .build(),
                        json.asJson(patch));
        return Conditions.transitions(previous, conditions);
    }

    private JsonNode owned(HasMetadata live) {
        return live.getMetadata().getManagedFields().stream()
                .filter(entry -> manager.equals(entry.getManager()) && STATUS.equals(entry.getSubresource()))
                .findFirst()
                .flatMap(entry -> Optional.ofNullable(entry.getFieldsV1()))
                .map(fields -> tree(fields).path("f:" + STATUS))
                .orElse(JsonNodeFactory.instance.missingNode());
    }

    /** Managed fields name a field {@code f:name}, and a condition {@code k:{"type":"Name"}}. */
    private static boolean dropsAnything(JsonNode owned, ObjectNode fields, List<Condition> conditions) {
        boolean field = owned.properties().stream()
                .filter(entry -> entry.getKey().startsWith("f:"))
                .map(entry -> entry.getKey().substring(2))
                .anyMatch(name -> !name.equals(CONDITIONS) && !fields.has(name));
        List<String> kept = conditions.stream()
                .map(condition -> "k:{\"type\":\"" + condition.getType() + "\"}")
                .toList();
        return field
                || owned.path("f:" + CONDITIONS).properties().stream()
                        .anyMatch(entry -> entry.getKey().startsWith("k:") && !kept.contains(entry.getKey()));
    }

    private List<Condition> conditionsOf(JsonNode status) {
        return status.hasNonNull(CONDITIONS)
                ? List.of(json.convertValue(status.get(CONDITIONS), Condition[].class))
                : List.of();
    }

    /** By way of text, so that a Long and an Integer of the same value become equal nodes. */
    private JsonNode tree(Object value) {
        return json.unmarshal(json.asJson(value), JsonNode.class);
    }
}
