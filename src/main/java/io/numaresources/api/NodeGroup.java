package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SELinuxOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of {@code spec.nodeGroups}: some nodes, and the settings of their exporters. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeGroup(
        @JsonPropertyDescription("Chooses the nodes of the OpenShift MachineConfigPools that have these labels.")
        @Nullable
        LabelSelector machineConfigPoolSelector,

        @JsonPropertyDescription(
                "Chooses the nodes of the MachineConfigPool of this name, else of the hosted node pool, else those with this node role.")
        @Nullable
        String poolName,

        @JsonPropertyDescription("Chooses the nodes that have all these labels, on any Kubernetes.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription(
                "Names a group chosen by nodeSelector, and so its DaemonSet; the default is a hash of the selector. On its own it is taken as poolName.")
        @Nullable
        String name,

        @JsonPropertyDescription("How the group's exporters behave.") @Nullable
        NodeGroupConfig config,

        @JsonPropertyDescription(
                "Switches of OpenShift's numaresources-operator. They are accepted, and status names those that do not apply.")
        @Nullable
        Map<String, String> annotations,

        @JsonPropertyDescription("Overrides spec.kubeletRootDir for this group.") @Nullable
        String kubeletRootDir,

        @JsonPropertyDescription("Overrides spec.kubeletConfigFile for this group.") @Nullable
        String kubeletConfigFile,

        @JsonPropertyDescription("Overrides spec.resources for this group.") @Nullable
        ResourceRequirements resources,

        @JsonPropertyDescription("Overrides spec.seLinuxOptions for this group.") @Nullable
        SELinuxOptions seLinuxOptions) {}
