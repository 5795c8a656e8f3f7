package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** An object's namespace and name. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ObjectName(
        @JsonPropertyDescription("The object's namespace.") @Nullable
        String namespace,

        @JsonPropertyDescription("The object's name.") @Nullable
        String name) {}
