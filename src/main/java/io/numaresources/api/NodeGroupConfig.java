package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a node group's exporters: as asked for in the spec, and with defaults filled in in the status. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeGroupConfig(
        @Pattern("^(Disabled|Enabled|EnabledExclusiveResources)$")
        @JsonPropertyDescription(
                "Which pods the published fingerprint covers: none, all, or those with exclusive resources. The default is "
                        + Defaults.PODS_FINGERPRINTING + ".")
        @Nullable
        String podsFingerprinting,

        @Pattern("^(Periodic|Events|PeriodicAndEvents)$")
        @JsonPropertyDescription(
                "Allocations are published as they change in every mode. Events ignores infoRefreshPeriod. The default is "
                        + Defaults.INFO_REFRESH_MODE + ".")
        @Nullable
        String infoRefreshMode,

        @JsonPropertyDescription(
                "The longest time between readings of the hardware and the kubelet's configuration, such as "
                        + Defaults.INFO_REFRESH_PERIOD + " (the default). 0 means the same as the mode Events.")
        @Nullable
        String infoRefreshPeriod,

        @Pattern("^(Disabled|Enabled)$")
        @JsonPropertyDescription("Enabled stops the group's exporters from publishing. The default is "
                + Defaults.INFO_REFRESH_PAUSE + ".")
        @Nullable
        String infoRefreshPause,

        @Pattern("^(container|none)$")
        @JsonPropertyDescription(
                "Whether each container's zone is published for OpenShift's scheduler plugin. The default is "
                        + Defaults.NUMA_PLACEMENT + ".")
        @Nullable
        String numaPlacement,

        @JsonPropertyDescription(
                "The taints that the group's exporters tolerate. The default is every taint, and an empty list means none.")
        @Nullable
        List<Toleration> tolerations) {}
