package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads the times in objects. */
final class Times {
    private Times() {}

    /** An absent or malformed time is long ago. */
    static Instant parse(@Nullable String text) {
        try {
            return text == null ? Instant.EPOCH : Instant.parse(text);
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }

    static Instant created(HasMetadata object) {
        return parse(object.getMetadata().getCreationTimestamp());
    }
}
