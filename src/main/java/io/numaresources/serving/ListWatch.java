package io.numaresources.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.numaresources.topology.PodName;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows a collection through an {@link ApiClient}, without end. It hands each object on and keeps only its name. */
public final class ListWatch<T> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListWatch.class);

    /** A paged list is never served from a cache that is behind. */
    private static final int PAGE = 500;

    /** The server sends a bookmark each minute, so a watch that is silent for longer has lost its connection. */
    private static final Duration SILENCE = Duration.ofSeconds(90);

    private static final int WATCH_SECONDS = 300;
    private static final int SHORTEST_PAUSE_MILLIS = 100;
    private static final int LONGEST_PAUSE_MILLIS = 2_000;

    private final ApiClient client;
    private final String query;
    private final Class<T> type;
    private final Consumer<T> onPut;
    private final Consumer<PodName> onRemove;
    private final Set<PodName> known = new HashSet<>();
    private final Thread thread;

    /** Where to watch from; null when only a new list will do. */
    private @Nullable String version;

    private volatile boolean synced;

    private ListWatch(ApiClient client, String query, Class<T> type, Consumer<T> onPut, Consumer<PodName> onRemove) {
        this.client = client;
        this.query = query;
        this.type = type;
        this.onPut = onPut;
        this.onRemove = onRemove;
        thread = Thread.ofPlatform()
                .name("watch-" + type.getSimpleName())
                .daemon()
                .unstarted(this::run);
    }

    /** {@code onRemove} is told the namespace, which may be empty, and the name. */
    public static <T> ListWatch<T> start(
            ApiClient client,
            String collection,
            String fieldSelector,
            Class<T> type,
            Consumer<T> onPut,
            Consumer<PodName> onRemove) {
        var watch =
                new ListWatch<>(client, collection + "?fieldSelector=" + encoded(fieldSelector), type, onPut, onRemove);
        watch.thread.start();
        return watch;
    }

    /** Whether the receiver has been handed a whole list. */
    public boolean hasSynced() {
        return synced;
    }

    private void run() {
        int pause = SHORTEST_PAUSE_MILLIS;
        try {
            while (true) {
                try {
                    watch(version == null ? list() : version);
                    pause = SHORTEST_PAUSE_MILLIS;
                } catch (IOException | RuntimeException e) {
                    if (pause == SHORTEST_PAUSE_MILLIS) {
                        LOG.warn("Cannot follow {}, and will keep trying: {}", query, e.toString());
                    }
                    if (e instanceof ApiClient.Refused refused && isLost(refused.code())) {
                        version = null;
                    }
                    pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
                }
                // At random, so that the nodes do not all return to a restarted server at once.
                Thread.sleep(pause + ThreadLocalRandom.current().nextInt(pause));
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopped following {}", query);
        }
    }

    /** Our version is too old for the server or, after a restore from backup, too new. */
    private static boolean isLost(int code) {
        return code == HttpURLConnection.HTTP_GONE || code == HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
    }

    private String list() throws IOException {
        var missing = new HashSet<>(known);
        JsonNode page = listPage("", missing);
        while (!page.path("continue").asText().isEmpty()) {
            page = listPage("&continue=" + encoded(page.path("continue").asText()), missing);
        }
        missing.forEach(this::remove);
        String listed = page.required("resourceVersion").asText();
        version = listed;
        synced = true;
        return listed;
    }

    /** Holds one item at a time, and returns the page's metadata. */
    private JsonNode listPage(String from, Set<PodName> missing) throws IOException {
        try (InputStream body = client.stream(query + "&limit=" + PAGE + from, SILENCE);
                JsonParser parser = client.json().createParser(body)) {
            JsonNode metadata = client.json().missingNode();
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        missing.remove(put(parser.readValueAsTree()));
                    }
                } else if (field.equals("metadata")) {
                    metadata = parser.readValueAsTree();
                } else {
                    parser.skipChildren();
                }
            }
            return metadata;
        }
    }

    private void watch(String from) throws IOException {
        String path =
                query + "&watch=true&allowWatchBookmarks=true&resourceVersion=" + encoded(from) + "&timeoutSeconds="
                        + (WATCH_SECONDS + ThreadLocalRandom.current().nextInt(WATCH_SECONDS));
        try (InputStream body = client.stream(path, SILENCE);
                JsonParser parser = client.json().createParser(body)) {
            while (parser.nextToken() != null && !thread.isInterrupted()) {
                JsonNode event = parser.readValueAsTree();
                JsonNode object = event.required("object");
                switch (event.path("type").asText()) {
                    case "ADDED", "MODIFIED" -> put(object);
                    case "DELETED" -> remove(nameOf(object));
                    case "ERROR" -> {
                        LOG.info(
                                "Listing {} again: {}",
                                query,
                                object.path("message").asText());
                        version = null;
                        return;
                    }
                    default -> {}
                }
                version = object.path("metadata").required("resourceVersion").asText();
            }
        } catch (SocketTimeoutException e) {
            LOG.debug("The watch of {} fell silent", query, e);
        }
    }

    private PodName put(JsonNode object) {
        PodName name = nameOf(object);
        known.add(name);
        try {
            onPut.accept(client.json().treeToValue(object, type));
        } catch (IOException | RuntimeException e) {
            LOG.warn("Ignoring the {} {}: {}", type.getSimpleName(), name, e.toString());
        }
        return name;
    }

    private void remove(PodName name) {
        if (known.remove(name)) {
            onRemove.accept(name);
        }
    }

    private static PodName nameOf(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        return new PodName(
                metadata.path("namespace").asText(), metadata.path("name").asText());
    }

    private static String encoded(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    /** The thread ends at its next event or pause. */
    @Override
    public void close() {
        thread.interrupt();
    }
}
