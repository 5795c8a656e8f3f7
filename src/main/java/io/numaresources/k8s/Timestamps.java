package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** The parser of the times in objects. */
public final class Timestamps {
    private Timestamps() {}

    /** An absent or malformed time is long ago. */
    public static Instant parse(@Nullable String text) {
        try {
            return text == null ? Instant.EPOCH : Instant.parse(text);
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }

    public static Instant created(HasMetadata object) {
        return parse(object.getMetadata().getCreationTimestamp());
    }
}
