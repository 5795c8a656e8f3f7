package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The standard report on a node's NUMA zones. It has neither a spec nor a status. */
@Group("topology.node.k8s.io")
@Version("v1alpha2")
@Plural("noderesourcetopologies")
@ShortNames("node-res-topo")
@JsonClassDescription("The NUMA zones of the node of the same name, and what is free in each.")
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonDeserialize(using = JsonDeserializer.None.class)
public class NodeResourceTopology implements HasMetadata {
    private static final long serialVersionUID = 1L;

    /** Only its managedFields tell when another exporter wrote a report, so a mapper that skips those of other kinds must read them. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    static final class WholeMetadata extends ObjectMeta {
        private static final long serialVersionUID = 1L;
    }

    @JsonDeserialize(as = WholeMetadata.class)
    private ObjectMeta metadata = new ObjectMeta();

    @JsonPropertyDescription("Deprecated: use the attributes topologyManagerPolicy and topologyManagerScope.")
    public @Nullable List<String> topologyPolicies;

    @JsonPropertyDescription("Facts about the whole node, such as its kubelet's policies.")
    public @Nullable List<Attribute> attributes;

    @Required
    @JsonPropertyDescription("The node's zones.")
    public @Nullable List<Zone> zones;

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Attribute(
            @Required @JsonPropertyDescription("The attribute's name.") @Nullable
            String name,

            @Required @JsonPropertyDescription("The attribute's value.") @Nullable
            String value) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Zone(
            @Required @JsonPropertyDescription("The zone's name: node-<id> for a NUMA zone.") @Nullable
            String name,

            @Required @JsonPropertyDescription("The kind of zone: Node for a NUMA zone.") @Nullable
            String type,

            @JsonPropertyDescription("The zone that contains this one.") @Nullable
            String parent,

            @JsonPropertyDescription("Distances to zones.") @Nullable
            List<Cost> costs,

            @JsonPropertyDescription("Facts about this zone.") @Nullable
            List<Attribute> attributes,

            @JsonPropertyDescription("The zone's resources.") @Nullable
            List<Resource> resources) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Cost(
            @Required @JsonPropertyDescription("The other zone's name.") @Nullable
            String name,

            @Required @JsonPropertyDescription("The distance to it.") @Nullable
            Long value) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Resource(
            @Required @JsonPropertyDescription("The resource's name.") @Nullable
            String name,

            @Required @JsonPropertyDescription("All that the zone has.") @Nullable
            Quantity capacity,

            @Required @JsonPropertyDescription("The capacity less what is reserved.") @Nullable
            Quantity allocatable,

            @Required @JsonPropertyDescription("What no pod holds.") @Nullable
            Quantity available) {}

    @Override
    public ObjectMeta getMetadata() {
        return metadata;
    }

    @Override
    public void setMetadata(ObjectMeta metadata) {
        this.metadata = metadata;
    }

    @Override
    public void setApiVersion(String version) {
        // Fixed by the annotations.
    }
}
