package io.numaresources.compat;

import static java.util.Objects.requireNonNull;

import io.numaresources.k8s.GoDuration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A reader of a spec's fields. It notes each bad value and goes on with a default, so that all are reported together.
 */
final class FieldReader {
    private static final int MAX_QUOTED = 80;
    private static final Pattern QUALIFIED_NAME = Pattern.compile(
            "(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");

    private final List<RolloutProblem> problems = new ArrayList<>();

    List<RolloutProblem> problems() {
        return problems;
    }

    void refuse(String field, Object value, String fix) {
        String text = value.toString().replaceAll("\\p{Cntrl}", " ");
        String quoted = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
        problems.add(
                new RolloutProblem(RolloutReason.InvalidSpec, "spec.%s is \"%s\": %s.".formatted(field, quoted, fix)));
    }

    /** The value's place among the choices; the first if it is not set. */
    int choice(String field, @Nullable String value, List<String> choices) {
        if (isUnset(value)) {
            return 0;
        }
        if (!choices.contains(value)) {
            refuse(field, requireNonNull(value), "use one of " + String.join(", ", choices));
        }
        return Math.max(0, choices.indexOf(value));
    }

    @Nullable
    Boolean either(String field, @Nullable String value, String no, String yes) {
        return isUnset(value) ? null : choice(field, value, List.of(no, yes)) == 1;
    }

    Optional<Duration> duration(String field, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            return Optional.empty();
        }
        Optional<Duration> duration = GoDuration.parse(value).filter(parsed -> !parsed.isNegative());
        if (duration.isEmpty()) {
            refuse(field, value, "use a duration that is not negative and has a unit, such as 5s or 1m30s");
        }
        return duration;
    }

    void qualifiedName(String field, String value) {
        if (!QUALIFIED_NAME.matcher(value).matches()) {
            refuse(
                    field,
                    value,
                    "use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end, after an optional domain and '/'");
        }
    }

    static boolean isUnset(@Nullable String value) {
        return value == null || value.isEmpty();
    }
}
