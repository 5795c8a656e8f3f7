package io.numaresources.exporter;

import io.numaresources.topology.ExporterProblem;

/** One of the exporter's sources cannot be read. The message gives the cause and the fix. */
final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    private final ExporterProblem.Kind kind;

    Unreadable(ExporterProblem.Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    Unreadable(ExporterProblem.Kind kind, String message, Exception cause) {
        super(message, cause);
        this.kind = kind;
    }

    ExporterProblem problem() {
        return new ExporterProblem(kind, String.valueOf(getMessage()));
    }
}
