package io.numaresources.runtime;

import io.numaresources.api.TlsProfile;
import java.util.Optional;

/** The environment variables and the log level of a role's process. */
public final class Environment {
    private Environment() {}

    public static String required(String variable) {
        String value = System.getenv(variable);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException("the environment variable " + variable + " is not set");
        }
        return value;
    }

    /** Has effect only before the first logger is made. */
    public static void logDebug(boolean debug) {
        if (debug) {
            System.setProperty("org.slf4j.simpleLogger.log.io.numaresources", "debug");
        }
    }

    /** The cluster's profile, as the operator has passed it on. */
    public static Optional<TlsProfile> tlsProfile() {
        return Optional.ofNullable(System.getenv(TlsProfile.VARIABLE)).map(TlsProfile::fromJson);
    }
}
