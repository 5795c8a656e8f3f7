package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status of {@link NUMAResourcesOperator}. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NUMAResourcesOperatorStatus(
        @JsonPropertyDescription("The state of the exporters, with the cause and the fix of any trouble.") @Nullable
        List<Condition> conditions,

        @JsonPropertyDescription("The exporters' DaemonSets.") @Nullable
        List<ObjectName> daemonsets,

        @JsonPropertyDescription("The MachineConfigPools that the node groups chose.") @Nullable
        List<Pool> machineconfigpools,

        @JsonPropertyDescription("The node groups in effect.") @Nullable
        List<Group> nodeGroups,

        @JsonPropertyDescription("Objects that support tools should collect.") @Nullable
        List<RelatedObject> relatedObjects,

        @JsonPropertyDescription("The state of the nodes' reports.") @Nullable
        TopologyStatus topology) {

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Pool(
            @JsonPropertyDescription("The pool's name.") @Nullable
            String name,

            @JsonPropertyDescription("The pool's own conditions.") @Nullable
            List<MachineConfigPool.PoolCondition> conditions,

            @JsonPropertyDescription("The settings in effect.") @Nullable
            NodeGroupConfig config) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Group(
            @JsonPropertyDescription("The name of the pool or group.") @Nullable
            String selector,

            @JsonPropertyDescription("The group's one DaemonSet.") @Nullable
            ObjectName daemonsets,

            @JsonPropertyDescription("The settings in effect.") @Nullable
            NodeGroupConfig config) {}
}
