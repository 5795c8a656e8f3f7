package io.numaresources.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.numaresources.topology.PodName;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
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
    private static final int LONGEST_PAUSE_WHEN_THROTTLED_MILLIS = 30_000;

    private final ApiClient client;
    private final String query;
    private final Class<T> type;
    private final Consumer<T> onPut;
    private final Consumer<PodName> onRemove;
    private final Set<PodName> known = new HashSet<>();
    private @Nullable Thread thread;
    private volatile boolean synced;
    private volatile boolean throttled;
    private volatile boolean watching;
    private volatile Position position = new Position();

    private ListWatch(ApiClient client, String query, Class<T> type, Consumer<T> onPut, Consumer<PodName> onRemove) {
        this.client = client;
        this.query = query;
        this.type = type;
        this.onPut = onPut;
        this.onRemove = onRemove;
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
        watch.startOver();
        return watch;
    }

    /** Whether the receiver has been handed a whole list. */
    public boolean hasSynced() {
        return synced;
    }

    public boolean isWatching() {
        return watching;
    }

    /** The latest resourceVersion that the receiver has been handed, or empty. */
    public String version() {
        return position.version;
    }

    /** For when the watch has missed something, as over a dead connection. It does not cut a back-off short. */
    public synchronized void startOver() {
        if (throttled) {
            return;
        }
        close();
        thread = Thread.ofPlatform()
                .name("watch-" + type.getSimpleName())
                .daemon()
                .start(this::run);
    }

    private void run() {
        var seen = new Position();
        position = seen;
        int pause = SHORTEST_PAUSE_MILLIS;
        try {
            while (true) {
                try {
                    if (!seen.watchable) {
                        list(seen);
                    }
                    watch(seen);
                    pause = SHORTEST_PAUSE_MILLIS;
                } catch (IOException | RuntimeException e) {
                    if (pause == SHORTEST_PAUSE_MILLIS
                            && !Thread.currentThread().isInterrupted()) {
                        LOG.warn("Cannot follow {}, and will keep trying: {}", query, e.toString());
                    }
                    if (!Thread.currentThread().isInterrupted()) {
                        watching = false;
                    }
                    int code = e instanceof ApiClient.Refused refused ? refused.code() : 0;
                    seen.refusedWith(code);
                    throttled = code == ApiClient.THROTTLED;
                    pause = Math.min(2 * pause, throttled ? LONGEST_PAUSE_WHEN_THROTTLED_MILLIS : LONGEST_PAUSE_MILLIS);
                }
                // At random, so that the nodes do not all return to a restarted server at once.
                Thread.sleep(pause + ThreadLocalRandom.current().nextInt(pause));
                throttled = false;
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopped following {}", query);
        }
    }

    private static final class Position {
        /** The latest that the receiver has been handed, or empty if none can be relied on. */
        private volatile String version = "";

        private boolean watchable;

        /** The version is too old to watch from or, after a restore from backup, too new to list from. */
        void refusedWith(int code) {
            boolean tooNew = code == HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
            if (tooNew || code == HttpURLConnection.HTTP_GONE) {
                version = tooNew || !watchable ? "" : version;
                watchable = false;
            }
        }
    }

    /** The server's cache may answer any but the first, so that thousands of nodes do not all have etcd scanned. */
    private void list(Position seen) throws IOException {
        Set<PodName> missing = known();
        String paged = "&limit=" + PAGE;
        JsonNode page = listPage(
                seen.version.isEmpty()
                        ? paged
                        : "&resourceVersionMatch=NotOlderThan&resourceVersion=" + encoded(seen.version),
                missing);
        while (!page.path("continue").asText().isEmpty()) {
            page = listPage(paged + "&continue=" + encoded(page.path("continue").asText()), missing);
        }
        for (PodName name : missing) {
            remove(name);
        }
        seen.version = page.required("resourceVersion").asText();
        seen.watchable = true;
        synced = true;
    }

    /** Holds one item at a time, and returns the page's metadata. */
    private JsonNode listPage(String parameters, Set<PodName> missing) throws IOException {
        try (InputStream body = client.stream(query + parameters, SILENCE);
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

    private void watch(Position seen) throws IOException {
        String path = query + "&watch=true&allowWatchBookmarks=true&resourceVersion=" + encoded(seen.version)
                + "&timeoutSeconds="
                + (WATCH_SECONDS + ThreadLocalRandom.current().nextInt(WATCH_SECONDS));
        try (InputStream body = client.stream(path, SILENCE);
                JsonParser parser = client.json().createParser(body)) {
            watching = true;
            while (parser.nextToken() != null && !Thread.currentThread().isInterrupted()) {
                JsonNode event = parser.readValueAsTree();
                JsonNode object = event.required("object");
                switch (event.path("type").asText()) {
                    case "ADDED", "MODIFIED" -> put(object);
                    case "DELETED" -> remove(nameOf(object));
                    case "ERROR" ->
                        throw new ApiClient.Refused(
                                object.path("code").asInt(),
                                object.path("message").asText());
                    default -> {}
                }
                seen.version =
                        object.path("metadata").required("resourceVersion").asText();
            }
        } catch (SocketTimeoutException e) {
            LOG.debug("The watch of {} fell silent", query, e);
        }
    }

    private synchronized Set<PodName> known() {
        return new HashSet<>(known);
    }

    private synchronized PodName put(JsonNode object) throws InterruptedIOException {
        requireOpen();
        PodName name = nameOf(object);
        known.add(name);
        try {
            onPut.accept(client.json().treeToValue(object, type));
        } catch (IOException | RuntimeException e) {
            LOG.warn("Ignoring the {} {}: {}", type.getSimpleName(), name, e.toString());
        }
        return name;
    }

    private synchronized void remove(PodName name) throws InterruptedIOException {
        requireOpen();
        if (known.remove(name)) {
            onRemove.accept(name);
        }
    }

    /** A thread that has been replaced may still be reading, and must hand on nothing. */
    private static void requireOpen() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException();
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
    public synchronized void close() {
        if (thread != null) {
            thread.interrupt();
        }
    }
}
