package io.numaresources.exporter;

import io.numaresources.model.report.ExporterProblem;

/** The error for a source that the exporter cannot read. The message gives the cause and the fix. */
final class UnreadableSourceException extends Exception {
    private static final long serialVersionUID = 1L;

    private final ExporterProblem.Kind kind;

    UnreadableSourceException(ExporterProblem.Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    UnreadableSourceException(ExporterProblem.Kind kind, String message, Exception cause) {
        super(message, cause);
        this.kind = kind;
    }

    ExporterProblem problem() {
        return new ExporterProblem(kind, String.valueOf(getMessage()));
    }
}
