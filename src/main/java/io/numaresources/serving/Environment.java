package io.numaresources.serving;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/** What a role's pod gives it. System properties move the paths and ports, so that the image's build can run a role. */
public final class Environment {
    public static final String ROOT_PROPERTY = "numaresources.root";
    public static final String PORT_PROPERTY = "numaresources.port.";

    private Environment() {}

    public static String required(String variable) {
        String value = System.getenv(variable);
        if (value == null || value.isBlank()) {
            throw new IllegalStateException("the environment variable " + variable + " is not set");
        }
        return value;
    }

    public static Path path(String inPod) {
        return Path.of(System.getProperty(ROOT_PROPERTY, "") + inPod);
    }

    public static int port(int inPod) {
        return Integer.getInteger(PORT_PROPERTY + inPod, inPod);
    }

    /** A port that was moved is opened to this machine alone. */
    static InetSocketAddress address(int portInPod) {
        int port = port(portInPod);
        return new InetSocketAddress(port == portInPod ? null : InetAddress.getLoopbackAddress(), port);
    }

    /** Has effect only before the first logger is made. */
    public static void logDebug(boolean debug) {
        if (debug) {
            System.setProperty("org.slf4j.simpleLogger.log.io.numaresources", "debug");
        }
    }
}
