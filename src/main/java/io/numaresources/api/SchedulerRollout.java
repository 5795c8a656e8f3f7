package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The progress of a change, as status shows it. Each stage is recorded here before it is acted on. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SchedulerRollout(
        @JsonPropertyDescription("Identifying, Probing, Trial, RollingOut or Failed.") @Nullable
        String stage,

        @JsonPropertyDescription("When the stage began.") @Nullable
        String since,

        @JsonPropertyDescription(
                "A hash of all that the rollout depends on. When it changes, the rollout starts again.")
        @Nullable
        String inputs,

        @JsonPropertyDescription("The image that is being tried.") @Nullable
        SchedulerImage image,

        @JsonPropertyDescription("The revision that is being tried.") @Nullable
        String revision,

        @JsonPropertyDescription("How often this rollout has failed.") @Nullable
        Long failures,

        @JsonPropertyDescription("The reason of the last failure.") @Nullable
        String reason,

        @JsonPropertyDescription("Its cause and fix.") @Nullable
        String message,

        @JsonPropertyDescription("When it is tried again. Absent if it waits for a change.") @Nullable
        String retryAt) {}
