package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of the nodes' reports, as both kinds show it. Its size does not grow with the cluster. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record TopologyStatus(
        @JsonPropertyDescription("How many nodes report or should: the sum of ready, warning, pending and closed.")
        @Nullable
        Long nodes,

        @JsonPropertyDescription("Nodes with no fault.") @Nullable
        Long ready,

        @JsonPropertyDescription("Nodes that take pods in spite of a fault.") @Nullable
        Long warning,

        @JsonPropertyDescription("Nodes that take no aligned pods for a reason that usually passes.") @Nullable
        Long pending,

        @JsonPropertyDescription("Nodes that take no aligned pods until a fault is fixed.") @Nullable
        Long closed,

        @JsonPropertyDescription("Other nodes: those outside every node group, with no report.") @Nullable
        Long unmanaged,

        @JsonPropertyDescription("Reports that no exporter keeps up to date, or whose node is gone.") @Nullable
        Long orphaned,

        @JsonPropertyDescription("How many nodes have each fault, worst first.") @Nullable
        List<FaultCount> faults,

        @JsonPropertyDescription("Up to ten nodes with faults, worst first. kubectl numa nodes shows all.") @Nullable
        List<Node> worstNodes,

        @JsonPropertyDescription("How many running pods a kubelet restart or a reboot would kill.") @Nullable
        Long podsAtRestartRisk,

        @JsonPropertyDescription("Up to fifty of those pods.") @Nullable
        List<Pod> restartRisks,

        @JsonPropertyDescription(
                "Up to ten pods that a kubelet restart killed in the last hour, even if they show as Succeeded.")
        @Nullable
        List<Pod> killedByRestart) {

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record FaultCount(
            @JsonPropertyDescription("The fault.") @Nullable String reason,

            @JsonPropertyDescription("How many nodes have it.") @Nullable
            Long nodes) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Node(
            @JsonPropertyDescription("The node's name.") @Nullable
            String name,

            @JsonPropertyDescription("Closed, Pending, Warning or Orphaned.") @Nullable
            String state,

            @JsonPropertyDescription("Its faults, worst first.") @Nullable
            List<Fault> faults) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Fault(
            @JsonPropertyDescription("The fault.") @Nullable String reason,

            @JsonPropertyDescription("What is wrong.") @Nullable
            String cause,

            @JsonPropertyDescription("What to do about it.") @Nullable
            String fix) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Pod(
            @JsonPropertyDescription("The pod's namespace.") @Nullable
            String namespace,

            @JsonPropertyDescription("The pod's name.") @Nullable
            String name,

            @JsonPropertyDescription("Its node.") @Nullable String node,

            @JsonPropertyDescription("The exclusive CPUs of its largest container.") @Nullable
            Long cpus) {}
}
