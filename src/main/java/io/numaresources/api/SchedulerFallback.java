package io.numaresources.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The record that the default image has failed, and of the image that is used in its place. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SchedulerFallback(
        @JsonPropertyDescription("The image that is used in place of the default one.")
        String image,

        @JsonPropertyDescription(
                "A hash of all that the failure depends on. When it changes, the default image is tried again.")
        String inputs,

        @JsonPropertyDescription("Why the default image failed, and the fix.")
        String message) {
    public SchedulerFallback {
        image = requireNonNullElse(image, "");
        inputs = requireNonNullElse(inputs, "");
        message = requireNonNullElse(message, "");
    }
}
