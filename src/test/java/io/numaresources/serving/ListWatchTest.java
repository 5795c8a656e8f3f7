package io.numaresources.serving;

import static io.numaresources.standin.StandInNode.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.standin.StandInApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListWatchTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Map<String, Integer> priorities = new ConcurrentHashMap<>();
    private StandInApi api;
    private ListWatch<Pod> watch;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        api = new StandInApi(root);
    }

    @AfterEach
    void stop() {
        if (watch != null) {
            watch.close();
        }
        api.close();
    }

    @Test
    void everyPageHasBeenHandedOnOnceItHasSynced() throws IOException {
        IntStream.range(0, 501).forEach(i -> put("p" + i, i));
        api.store().put("pods", yaml("{metadata: {name: elsewhere}, spec: {nodeName: there, priority: 1}}"));

        follow();

        assertThat(priorities).hasSize(501).doesNotContainKey("elsewhere");
    }

    @Test
    void changesAndDeletionsFollowTheList() throws IOException {
        put("stays", 1);
        put("goes", 1);
        follow();

        put("stays", 2);
        api.store().remove("pods", "default", "goes");

        awaitExactly(Map.of("stays", 2));
    }

    @Test
    void anExpiredWatchIsMadeGoodByAList() throws IOException {
        put("goes", 1);
        follow();

        api.store().unseen(() -> {
            api.store().remove("pods", "default", "goes");
            put("comes", 2);
        });

        awaitExactly(Map.of("comes", 2));
    }

    @Test
    void itOutlivesARestartOfTheServerAndItsToken() throws IOException {
        follow();

        api.close();
        api.rotateToken();
        put("meanwhile", 1);
        api.start();

        awaitExactly(Map.of("meanwhile", 1));
    }

    @Test
    void anObjectThatCannotBeReadHoldsUpNoOther() throws IOException {
        put("listed", "high");
        follow();

        put("watched", "low");
        put("sound", 1);

        awaitExactly(Map.of("sound", 1));
    }

    @Test
    void aServerOfAnotherAuthorityIsNotCalled() throws IOException {
        Files.writeString(api.account().resolve("ca.crt"), StandInApi.anotherAuthority());

        assertThatThrownBy(() -> api.client().call("GET", "/api/v1/pods", null, JsonNode.class))
                .isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void aRotatedAuthorityIsTrustedFromTheNextCall() throws IOException {
        Path authorities = api.account().resolve("ca.crt");
        String current = Files.readString(authorities);
        Files.writeString(authorities, StandInApi.anotherAuthority());
        ApiClient client = api.client();
        Files.writeString(authorities, current);

        assertThatThrownBy(() -> client.call("GET", "/api/v1/pods", null, JsonNode.class))
                .isInstanceOf(SSLHandshakeException.class);
        assertThat(client.call("GET", "/api/v1/pods", null, JsonNode.class).has("items"))
                .isTrue();
    }

    private void follow() throws IOException {
        watch = ListWatch.start(
                api.client(),
                "/api/v1/pods",
                "spec.nodeName=here",
                Pod.class,
                pod -> priorities.put(pod.getMetadata().getName(), pod.getSpec().getPriority()),
                gone -> priorities.remove(gone.name()));
        await().atMost(PATIENCE).until(watch::hasSynced);
    }

    private void put(String name, Object priority) {
        api.store()
                .put(
                        "pods",
                        yaml("{metadata: {name: %s, namespace: default}, spec: {nodeName: here, priority: %s}}"
                                .formatted(name, priority)));
    }

    private void awaitExactly(Map<String, Integer> expected) {
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(priorities).isEqualTo(expected));
    }
}
