package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status of {@link NUMAResourcesScheduler}. */
@JsonClassDescription("What runs, and how the last change fared.")
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SchedulerStatus(
        @JsonPropertyDescription("The scheduler's state, each with its cause and fix.") @Nullable
        List<Condition> conditions,

        @JsonPropertyDescription("The generation of the spec that this status answers.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The scheduler's Deployment.") @Nullable
        ObjectName deployment,

        @JsonPropertyDescription("The name that pods give to be placed by this scheduler.") @Nullable
        String schedulerName,

        @JsonPropertyDescription("The period of the plugin's cache, which only plugin images have.") @Nullable
        String cacheResyncPeriod,

        @JsonPropertyDescription("The revision that the Deployment is set to.") @Nullable
        SchedulerRevision currentRevision,

        @JsonPropertyDescription("The latest revision that was seen to work. A failed rollout returns to it.") @Nullable
        SchedulerRevision lastGoodRevision,

        @JsonPropertyDescription(
                "The good revision before that. It returns if its successor starts to crash within ten minutes.")
        @Nullable
        SchedulerRevision previousRevision,

        @JsonPropertyDescription("The rollout that is under way or has failed. Absent when the spec is what runs.")
        @Nullable
        SchedulerRollout rollout,

        @JsonPropertyDescription("Present while another image is used because the default one has failed.") @Nullable
        SchedulerFallback fallback,

        @JsonPropertyDescription("The objects that make up the scheduler.") @Nullable
        List<RelatedObject> relatedObjects,

        @JsonPropertyDescription("The state of the nodes' topology reports.") @Nullable
        TopologyStatus topology) {}
