package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SELinuxOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spec of {@link NUMAResourcesOperator}. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NUMAResourcesOperatorSpec(
        @JsonPropertyDescription(
                "Where exporters run: one DaemonSet for each group. Give each group one of nodeSelector, poolName and machineConfigPoolSelector. With no groups they run on every Linux node.")
        @Nullable
        List<NodeGroup> nodeGroups,

        @JsonPropertyDescription(
                "Deprecated. Another build of this operator's image for the exporters; used only if the operator has EXPORTER_IMAGE_RESTRICTION=false.")
        @Nullable
        String imageSpec,

        @Default(Defaults.LOG_LEVEL)
        @Pattern("^(|Normal|Debug|Trace|TraceAll)$")
        @JsonPropertyDescription("Any level above Normal turns on the exporters' debug log.")
        @Nullable
        String logLevel,

        @JsonPropertyDescription("Glob patterns of pods to leave out of the standard fields of NodeResourceTopology.")
        @Nullable
        List<ObjectName> podExcludes,

        @JsonPropertyDescription(
                "The kubelet's --root-dir on the nodes. The default is " + Defaults.KUBELET_ROOT_DIR + ".")
        @Nullable
        String kubeletRootDir,

        @JsonPropertyDescription(
                "The path of the kubelet's configuration file on the nodes. Needed only for kubelets before 1.33, and not on OpenShift.")
        @Nullable
        String kubeletConfigFile,

        @JsonPropertyDescription("Requests and limits of an exporter. The default is a request of "
                + Defaults.EXPORTER_CPU + " and " + Defaults.EXPORTER_MEMORY + ", and a limit of "
                + Defaults.EXPORTER_MEMORY_LIMIT + ", of which the heap may take half.")
        @Nullable
        ResourceRequirements resources,

        @JsonPropertyDescription(
                "The exporters' SELinux context, for nodes whose policy keeps ordinary containers from the kubelet's socket. OpenShift sets its own.")
        @Nullable
        SELinuxOptions seLinuxOptions,

        @JsonPropertyDescription("Secrets in the operator's namespace with which to pull the exporters' image.")
        @Nullable
        List<LocalObjectReference> imagePullSecrets) {

    public static final NUMAResourcesOperatorSpec EMPTY =
            new NUMAResourcesOperatorSpec(null, null, null, null, null, null, null, null, null);
}
