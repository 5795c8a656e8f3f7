package io.numaresources.extender;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.runtime.client.ClientMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExtenderServerTest {
    private static final String FILTER = "{\"Pod\":{\"spec\":{\"future\":1}},\"Nodes\":null,\"NodeNames\":[\"n1\"]}";

    @AutoClose
    private ExtenderServer server;

    @AutoClose
    private final HttpClient http = HttpClient.newHttpClient();

    @BeforeEach
    void start() throws IOException {
        server = new ExtenderServer(0, ClientMapper.forPlacement().mapper(), new SimpleMeterRegistry())
                .serve(
                        "filter",
                        ExtenderApi.Candidates.class,
                        request -> ExtenderApi.Filtered.passing(request.nodes()));
        server.start();
    }

    @Test
    void speaksKubeSchedulersKeysOnLoopbackOnly() throws Exception {
        assertThat(post(FILTER).body())
                .isEqualTo(
                        "{\"NodeNames\":[\"n1\"],\"FailedNodes\":{},\"FailedAndUnresolvableNodes\":{},\"Error\":\"\"}");
        assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
    }

    @Test
    void badRequestsAreRejectedWithTheCauseAndStopNothing() throws Exception {
        String deep = "[".repeat(ExtenderServer.MOST_DEPTH) + "]".repeat(ExtenderServer.MOST_DEPTH);

        assertThat(post(FILTER.replace(":1", ":" + deep)).body()).contains("nesting depth");
        assertThat(post("{\"NodeNames\":[]}").body()).contains("'Pod'");
        assertThat(post("not JSON").statusCode()).isEqualTo(400);
        assertThat(post(FILTER).statusCode()).isEqualTo(200);
    }

    @Test
    void aLargeRequestIsRejectedBeforeItIsRead() throws IOException {
        try (var socket =
                new Socket(server.address().getAddress(), server.address().getPort())) {
            socket.getOutputStream()
                    .write("POST /filter HTTP/1.1\r\nContent-Length: %d\r\n\r\n"
                            .formatted(ExtenderServer.MOST_BYTES + 1)
                            .getBytes(US_ASCII));

            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine())
                    .startsWith("HTTP/1.1 413");
        }
    }

    private HttpResponse<String> post(String body) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create(
                                "http://127.0.0.1:" + server.address().getPort() + "/filter"))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
