package io.numaresources.extender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The HTTP server of the extender's verbs. It listens on loopback only, as kube-scheduler sends no credentials. */
final class ExtenderServer implements AutoCloseable {
    /** A pod of the largest size that the API server stores, and 50,000 of the longest node names. */
    static final int MOST_BYTES = 16 << 20;

    static final int MOST_DEPTH = 100;

    private static final Logger LOG = LoggerFactory.getLogger(ExtenderServer.class);
    private static final int BACKLOG = 1_024;
    private static final Duration[] LATENCY_BUCKETS = Stream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 5_000)
            .map(millis -> Duration.ofMillis(millis))
            .toArray(Duration[]::new);

    interface Verb<T> {
        Object answer(T request) throws InterruptedException;
    }

    private final JsonFactory limited = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(MOST_BYTES)
                    .maxNestingDepth(MOST_DEPTH)
                    .build())
            .build();
    private final ObjectMapper json;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final MeterRegistry metrics;
    private final HttpServer server;

    ExtenderServer(int port, ObjectMapper json, MeterRegistry metrics) throws IOException {
        this.json = json;
        this.metrics = metrics;
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), BACKLOG);
        server.setExecutor(threads);
    }

    <T> ExtenderServer serve(String name, Class<T> type, Verb<T> verb) {
        Timer timer = Timer.builder("numa.extender.request")
                .description("Time to answer kube-scheduler")
                .tag("verb", name)
                .serviceLevelObjectives(LATENCY_BUCKETS)
                .register(metrics);
        ObjectReader reader = json.readerFor(type).with(limited);
        server.createContext("/" + name, exchange -> {
            Timer.Sample sample = Timer.start(metrics);

            try (exchange) {
                handle(exchange, reader, verb);
            } finally {
                sample.stop(timer);
            }
        });
        return this;
    }

    void start() {
        server.start();
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    private <T> void handle(HttpExchange exchange, ObjectReader reader, Verb<T> verb) throws IOException {
        String length = exchange.getRequestHeaders().getFirst("Content-Length");
        if (length != null && Long.parseLong(length) > MOST_BYTES) {
            refuse(exchange, 413, "a request may have at most " + MOST_BYTES + " bytes");
            return;
        }
        try {
            T request = reader.readValue(exchange.getRequestBody());
            respond(exchange, 200, "application/json", json.writeValueAsBytes(verb.answer(request)));
        } catch (JsonProcessingException e) {
            refuse(exchange, 400, "the request is not valid: " + e.getOriginalMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            refuse(exchange, 503, "the extender is stopping");
        } catch (RuntimeException e) {
            LOG.error("Cannot answer {}", exchange.getRequestURI(), e);
            refuse(exchange, 500, e.toString());
        }
    }

    private static void refuse(HttpExchange exchange, int status, String cause) throws IOException {
        LOG.warn("Refused {}: {}", exchange.getRequestURI(), cause);
        respond(exchange, status, "text/plain; charset=utf-8", cause.getBytes(UTF_8));
    }

    private static void respond(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        // Closing the exchange would first read the rest of the request.
        exchange.getResponseBody().flush();
    }

    /** Lets binds under way finish. */
    @Override
    public void close() {
        server.stop(2);
        threads.shutdownNow();
    }
}
