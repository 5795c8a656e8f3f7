package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object that support tools should collect. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RelatedObject(
        @JsonPropertyDescription("The API group; empty for the core group.") @Nullable
        String group,

        @JsonPropertyDescription("The plural name of the kind.") @Nullable
        String resource,

        @JsonPropertyDescription("The object's namespace, if it has one.") @Nullable
        String namespace,

        @JsonPropertyDescription("The object's name.") @Nullable
        String name) {

    /** The object must be of a typed class, not a generic resource. */
    public static RelatedObject of(HasMetadata object) {
        return new RelatedObject(
                Objects.requireNonNullElse(HasMetadata.getGroup(object.getClass()), ""),
                object.getPlural(),
                object.getMetadata().getNamespace(),
                object.getMetadata().getName());
    }
}
