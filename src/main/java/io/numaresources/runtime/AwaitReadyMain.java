package io.numaresources.runtime;

import io.numaresources.api.Names;
import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.time.Instant;

/** The program of the startup probe. It ends once its container's role is ready, and fails if that takes a minute. */
public final class AwaitReadyMain {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private AwaitReadyMain() {}

    public static void main(String[] args) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                URLConnection readyz = URI.create("http://127.0.0.1:" + Names.HEALTH_PORT + "/readyz")
                        .toURL()
                        .openConnection();
                readyz.setReadTimeout(5_000);
                readyz.getInputStream().close();
                return;
            } catch (IOException e) {
                if (Instant.now().isAfter(deadline)) {
                    System.err.println(
                            "not ready after a minute (" + e.getMessage() + "); the container's log has the cause");
                    System.exit(1);
                }
                Thread.sleep(PAUSE);
            }
        }
    }
}
