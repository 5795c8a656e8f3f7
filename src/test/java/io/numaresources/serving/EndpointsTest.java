package io.numaresources.serving;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EndpointsTest {
    private final AtomicBoolean ready = new AtomicBoolean();
    private Endpoints endpoints;

    @BeforeEach
    void start() throws IOException {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var gate = new ScrapeGate(
                token -> token.equals("good") ? Access.ALLOWED : Access.FORBIDDEN, InstantSource.system());
        endpoints = new Endpoints(anyPort, anyPort, gate, () -> true, ready::get);
        endpoints.registry().counter("numa.things").increment();
    }

    @AfterEach
    void stop() {
        endpoints.close();
    }

    @Test
    void probesFollowTheirChecks() {
        assertThat(plain("/healthz")).isEqualTo(200);
        assertThat(plain("/readyz")).isEqualTo(503);
        ready.set(true);
        assertThat(plain("/readyz")).isEqualTo(200);
    }

    @Test
    void metricsNeedTlsAndAnAllowedToken() {
        String url = "https://127.0.0.1:" + endpoints.metricsPort() + "/metrics";

        assertThat(Scraper.get(url, "good").body()).contains("numa_things_total 1");
        assertThat(Scraper.get(url, "other").code()).isEqualTo(403);
        assertThat(Scraper.get(url, null).code()).isEqualTo(401);
        assertThat(plain("/metrics")).isEqualTo(404);
    }

    private int plain(String path) {
        return Scraper.get("http://127.0.0.1:" + endpoints.probePort() + path, null)
                .code();
    }
}
