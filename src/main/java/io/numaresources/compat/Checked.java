package io.numaresources.compat;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The outcome of a static check: a value, or every problem that was found. */
public sealed interface Checked<T> {
    record Accepted<T>(T value) implements Checked<T> {}

    record Refused<T>(List<Problem> problems) implements Checked<T> {}

    static <T> Checked<T> of(T value, List<Problem> problems) {
        return problems.isEmpty() ? new Accepted<>(value) : new Refused<>(List.copyOf(problems));
    }

    default Optional<T> accepted() {
        return this instanceof Accepted<T>(T value) ? Optional.of(value) : Optional.empty();
    }

    default Checked<T> map(UnaryOperator<T> change) {
        return this instanceof Accepted<T>(T value) ? new Accepted<>(change.apply(value)) : this;
    }

    default List<Problem> problems() {
        return List.of();
    }
}
