package io.numaresources.operator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.numaresources.autoscaling.AutoscalingCondition;
import io.numaresources.health.Conditions;
import io.numaresources.health.nodes.TopologyConditions;
import java.time.Clock;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The writer of one controller's share of a resource's status. The share about the nodes has a controller of its own.
 * Each applies its share under its own field manager, and only when the share has changed.
 */
public final class StatusWriter<P extends HasMetadata> {
    private static final String CONDITIONS = "conditions";
    private static final Set<String> ABOUT_NODES = Set.of(
            "topology", TopologyConditions.TOPOLOGY_READY, TopologyConditions.RESTART_SAFE, AutoscalingCondition.TYPE);

    /** Which fields and conditions a writer has. */
    public enum Share {
        NODES,
        MAIN;

        private boolean has(String fieldOrCondition) {
            return ABOUT_NODES.contains(fieldOrCondition) == (this == NODES);
        }
    }

    /** The fields of a share, and its conditions by type. */
    private record Content(Map<String, JsonNode> fields, Map<String, Condition> conditions) {}

    private final KubernetesSerialization json;
    private final Clock clock;
    private final Share share;
    private final Runnable onWrite;

    /** What was last applied, and what came of it. They differ if an earlier operator left fields that are not ours. */
    private volatile List<Content> lastWrite = List.of();

    /** {@code onWrite} is as for {@link OwnedObjects}. */
    public StatusWriter(KubernetesSerialization json, Clock clock, Share share, Runnable onWrite) {
        this.json = json;
        this.clock = clock;
        this.share = share;
        this.onWrite = onWrite;
    }

    public boolean isSameIn(P one, P other) {
        return stored(one).equals(stored(other));
    }

    public boolean wouldChange(P resource, Object status) {
        Content current = stored(resource);
        Content next = dated(resource, status);
        return !next.equals(current) && !lastWrite.equals(List.of(next, current));
    }

    /**
     * Dates the conditions, stamps them with the resource's generation, and applies the status. What this writer applied
     * earlier and leaves out now is removed.
     *
     * @return the conditions whose status or reason changed
     */
    public List<Condition> write(Context<P> context, Object status) {
        P resource = context.getPrimaryResource();
        if (!wouldChange(resource, status)) {
            return List.of();
        }
        Content next = dated(resource, status);
        var fields = new HashMap<String, Object>(next.fields());
        fields.put(CONDITIONS, next.conditions().values());
        Map<String, Object> identity = Map.of(
                "name",
                resource.getMetadata().getName(),
                "uid",
                resource.getMetadata().getUid());
        P patch = json.convertValue(
                Map.of("metadata", identity, "status", fields),
                context.getControllerConfiguration().getResourceClass());
        lastWrite = List.of(next, stored(context.resourceOperations().serverSideApplyPrimaryStatus(patch)));
        onWrite.run();
        return Conditions.transitions(conditions(stored(resource)), conditions(next));
    }

    private Content stored(P resource) {
        return content(tree(resource).path("status"), UnaryOperator.identity());
    }

    private Content dated(P resource, Object status) {
        return content(
                tree(status),
                undated -> Conditions.carryOver(
                        conditions(stored(resource)),
                        undated,
                        resource.getMetadata().getGeneration(),
                        clock.instant()));
    }

    private Content content(JsonNode status, UnaryOperator<List<Condition>> dating) {
        var fields = new HashMap<String, JsonNode>();
        status.forEachEntry(fields::put);
        fields.keySet().removeIf(field -> field.equals(CONDITIONS) || !share.has(field));
        var conditions = new LinkedHashMap<String, Condition>();
        dating.apply(status.path(CONDITIONS)
                        .valueStream()
                        .map(condition -> json.convertValue(condition, Condition.class))
                        .filter(condition -> share.has(condition.getType()))
                        .toList())
                .forEach(condition -> conditions.put(condition.getType(), condition));
        return new Content(fields, conditions);
    }

    private static List<Condition> conditions(Content content) {
        return List.copyOf(content.conditions().values());
    }

    private JsonNode tree(Object value) {
        return json.convertValue(value, JsonNode.class);
    }
}
