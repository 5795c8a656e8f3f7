package io.numaresources.health;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.numaresources.k8s.ShortText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The helpers that make and date status conditions. */
public final class Conditions {
    public static final String AVAILABLE = "Available";
    public static final String PROGRESSING = "Progressing";
    public static final String DEGRADED = "Degraded";
    public static final String UPGRADEABLE = "Upgradeable";

    /** Messages quote users and other programs, and status must stay small. */
    static final int MAX_MESSAGE_LENGTH = 4096;

    private Conditions() {}

    /** An undated condition: see {@link #carryOver}. */
    public static Condition of(String type, boolean status, String reason, String message) {
        return undated(type, status ? "True" : "False", reason, message);
    }

    /** An undated condition whose status is Unknown. */
    public static Condition unknown(String type, String reason, String message) {
        return undated(type, "Unknown", reason, message);
    }

    private static Condition undated(String type, String status, String reason, String message) {
        return new ConditionBuilder()
                .withType(type)
                .withStatus(status)
                .withReason(reason)
                .withMessage(ShortText.truncated(message, MAX_MESSAGE_LENGTH))
                .build();
    }

    /** Stamps the next conditions with the generation and a transition time, which moves only with the status. */
    public static List<Condition> carryOver(
            @Nullable List<Condition> previous, List<Condition> next, long generation, Instant now) {
        return next.stream()
                .map(condition -> condition
                        .edit()
                        .withObservedGeneration(generation)
                        .withLastTransitionTime(find(previous, condition.getType())
                                .filter(old -> condition.getStatus().equals(old.getStatus()))
                                .map(Condition::getLastTransitionTime)
                                .orElse(now.truncatedTo(ChronoUnit.SECONDS).toString()))
                        .build())
                .toList();
    }

    /** Those of the next conditions whose status or reason is new. */
    public static List<Condition> transitions(@Nullable List<Condition> previous, List<Condition> next) {
        return next.stream()
                .filter(condition -> find(previous, condition.getType())
                        .filter(old -> condition.getStatus().equals(old.getStatus())
                                && condition.getReason().equals(old.getReason()))
                        .isEmpty())
                .toList();
    }

    public static Optional<Condition> find(@Nullable List<Condition> conditions, String type) {
        return conditions == null
                ? Optional.empty()
                : conditions.stream()
                        .filter(condition -> type.equals(condition.getType()))
                        .findFirst();
    }

    public static boolean isTrue(Condition condition) {
        return "True".equals(condition.getStatus());
    }
}
