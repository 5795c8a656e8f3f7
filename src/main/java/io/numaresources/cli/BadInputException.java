package io.numaresources.cli;

/**
 * The error for something that the user gave and that cannot be used. The command prints the message and exits with 2.
 */
final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BadInputException(String message) {
        super(message);
    }

    BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
