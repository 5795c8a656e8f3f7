package io.numaresources.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A revision as status shows it: an image with its immutable configuration. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SchedulerRevision(
        @JsonPropertyDescription("The revision's hash. Its pods carry it in the label numaresources.io/revision.")
        String name,

        @JsonPropertyDescription("Its image.") SchedulerImage image,

        @JsonPropertyDescription("When it was first seen to work.") @Nullable
        String goodSince) {

    public SchedulerRevision {
        name = requireNonNullElse(name, "");
        image = requireNonNullElse(image, SchedulerImage.unprobed(""));
    }
}
