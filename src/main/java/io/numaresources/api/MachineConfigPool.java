package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The little that we read of OpenShift's kind of this name. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record MachineConfigPool(
        ObjectMeta metadata, @Nullable Spec spec, @Nullable Status status) {
    public static final String API_VERSION = "machineconfiguration.openshift.io/v1";
    public static final String PLURAL = "machineconfigpools";

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Spec(@Nullable LabelSelector nodeSelector, boolean paused) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Status(@Nullable List<PoolCondition> conditions) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record PoolCondition(
            @JsonPropertyDescription("What the condition is about.") @Nullable
            String type,

            @JsonPropertyDescription("True, False or Unknown.") @Nullable
            String status,

            @JsonPropertyDescription("When the status last changed.") @Nullable
            String lastTransitionTime,

            @JsonPropertyDescription("The cause, for programs.") @Nullable
            String reason,

            @JsonPropertyDescription("The cause, for people.") @Nullable
            String message) {}

    public String name() {
        return metadata.getName();
    }

    public boolean paused() {
        return spec != null && spec.paused();
    }

    public List<PoolCondition> conditions() {
        return status == null || status.conditions() == null ? List.of() : status.conditions();
    }
}
