package io.numaresources.compat;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The outcome of a static check: a value, or every problem that was found. */
public sealed interface CheckResult<T> {
    record Accepted<T>(T value) implements CheckResult<T> {}

    record Rejected<T>(List<RolloutProblem> problems) implements CheckResult<T> {}

    static <T> CheckResult<T> of(T value, List<RolloutProblem> problems) {
        return problems.isEmpty() ? new Accepted<>(value) : new Rejected<>(List.copyOf(problems));
    }

    default Optional<T> accepted() {
        return this instanceof Accepted<T>(T value) ? Optional.of(value) : Optional.empty();
    }

    default CheckResult<T> map(UnaryOperator<T> change) {
        return this instanceof Accepted<T>(T value) ? new Accepted<>(change.apply(value)) : this;
    }

    default List<RolloutProblem> problems() {
        return List.of();
    }
}
