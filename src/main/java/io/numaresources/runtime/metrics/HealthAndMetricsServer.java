package io.numaresources.runtime.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.numaresources.api.Names;
import io.numaresources.api.TlsProfile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The server of /healthz and /readyz in plain text, and of /metrics over TLS to callers whom the API server allows. */
public final class HealthAndMetricsServer implements AutoCloseable {
    private static final String TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    // A thread for each request, so that a slow caller holds up no probe.
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer probes;
    private final HttpsServer metrics;

    public static HealthAndMetricsServer start(
            KubernetesClient client,
            Supplier<Optional<TlsProfile>> tlsProfile,
            BooleanSupplier live,
            BooleanSupplier ready) {
        try {
            return new HealthAndMetricsServer(
                    new InetSocketAddress(Names.HEALTH_PORT),
                    new InetSocketAddress(Names.METRICS_PORT),
                    new MetricsTls(Path.of(Names.METRICS_CERTIFICATE_MOUNT), tlsProfile),
                    new ScrapeAuthorizer(TokenReviewer.through(client), InstantSource.system()),
                    live,
                    ready);
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "cannot listen on ports %d and %d".formatted(Names.HEALTH_PORT, Names.METRICS_PORT), e);
        }
    }

    HealthAndMetricsServer(
            InetSocketAddress probeAddress,
            InetSocketAddress metricsAddress,
            MetricsTls tls,
            ScrapeAuthorizer gate,
            BooleanSupplier live,
            BooleanSupplier ready)
            throws IOException {
        probes = HttpServer.create(probeAddress, 0);
        probes.createContext("/healthz", exchange -> probe(exchange, live));
        probes.createContext("/readyz", exchange -> probe(exchange, ready));
        probes.setExecutor(threads);
        probes.start();

        metrics = HttpsServer.create(metricsAddress, 0);
        metrics.setHttpsConfigurator(tls);
        metrics.createContext(TokenReviewer.PATH, exchange -> scrape(exchange, gate));
        metrics.setExecutor(threads);
        metrics.start();
    }

    public MeterRegistry registry() {
        return registry;
    }

    int probePort() {
        return probes.getAddress().getPort();
    }

    int metricsPort() {
        return metrics.getAddress().getPort();
    }

    private static void probe(HttpExchange exchange, BooleanSupplier check) throws IOException {
        boolean good = check.getAsBoolean();
        respond(exchange, good ? 200 : 503, good ? "ok\n" : "not ok\n");
    }

    private void scrape(HttpExchange exchange, ScrapeAuthorizer gate) throws IOException {
        ScrapeDecision access = gate.check(
                exchange.getRemoteAddress().getAddress(),
                exchange.getRequestHeaders().getFirst("Authorization"));
        respond(
                exchange,
                access.status(),
                access == ScrapeDecision.ALLOWED ? registry.scrape() : access.explanation() + "\n");
    }

    private static void respond(HttpExchange exchange, int status, String text) throws IOException {
        try (exchange) {
            byte[] body = text.getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", TEXT);
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        probes.stop(0);
        metrics.stop(0);
        threads.shutdownNow();
        registry.close();
    }
}
