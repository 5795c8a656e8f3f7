package io.numaresources.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.numaresources.serving.ApiClient;
import io.numaresources.standin.TlsServer.Exchange;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An API server on loopback that stores, lists and watches objects of any kind, and validates none. */
public final class StandInApi implements AutoCloseable {
    public static final ObjectMapper JSON = new ObjectMapper();
    private static final ServingCertificate CERTIFICATE = ServingCertificate.generate();
    private static final Pattern RESOURCE = Pattern.compile(
            "(?:/api/v1|/apis/[^/]+/[^/]+)(?:/namespaces/(?<namespace>[^/]+))?/(?<plural>[^/]+)(?:/(?<name>[^/]+))?(/.*)?");

    private final ObjectStore store = new ObjectStore();
    private final Map<String, UnaryOperator<JsonNode>> answers = new ConcurrentHashMap<>();
    private final Set<String> tokens = ConcurrentHashMap.newKeySet();
    private final Path account;
    private volatile Predicate<JsonNode> forbidden = _ -> false;
    private ExecutorService threads;
    private TlsServer server;
    private int port;

    /** Writes a service account's files where a pod has them, under that root. */
    public StandInApi(Path root) throws IOException {
        account = Files.createDirectories(root.resolve("var/run/secrets/kubernetes.io/serviceaccount"));
        Files.writeString(account.resolve("ca.crt"), CERTIFICATE.pem());
        rotateToken();
        start();
    }

    /** On the port that it had before, if any. */
    public void start() {
        threads = Executors.newVirtualThreadPerTaskExecutor();
        server = new TlsServer(port, CERTIFICATE.context(), exchange -> {
            try {
                handle(exchange);
            } catch (IOException _) {
                fail(exchange, 400);
            }
        });
        port = server.port();
    }

    /** A certificate that vouches for no stand-in. */
    public static String anotherAuthority() {
        return ServingCertificate.generate().pem();
    }

    public ObjectStore store() {
        return store;
    }

    public int port() {
        return port;
    }

    public Path account() {
        return account;
    }

    public ApiClient client() throws IOException {
        return new ApiClient(ApiClient.https("127.0.0.1", port), account);
    }

    /** From now on the old token is refused. */
    public void rotateToken() throws IOException {
        String token = UUID.randomUUID().toString();
        tokens.add(token);
        Files.writeString(account.resolve("token"), token);
        tokens.retainAll(Set.of(token));
    }

    /** Answers a path that is no stored object, given the request's body. */
    public void answer(String path, UnaryOperator<JsonNode> answer) {
        answers.put(path, answer);
    }

    public void forbid(Predicate<JsonNode> written) {
        forbidden = written;
    }

    private void handle(Exchange exchange) throws IOException {
        String path = URI.create(exchange.request().uri()).getPath();
        JsonNode body = JSON.readTree(exchange.request().content().toString(UTF_8));
        Matcher resource = RESOURCE.matcher(path);
        String authorization = String.valueOf(exchange.request().headers().get("Authorization"));
        if (!tokens.contains(authorization.replace("Bearer ", ""))) {
            fail(exchange, 401);
        } else if (answers.containsKey(path)) {
            respond(exchange, 200, answers.get(path).apply(body));
        } else if (!resource.matches()) {
            fail(exchange, 404);
        } else {
            String plural = resource.group("plural");
            String namespace = Objects.requireNonNullElse(resource.group("namespace"), "");
            String name = resource.group("name");
            if (name == null && exchange.request().method().name().equals("GET")) {
                collection(exchange, plural, namespace);
            } else {
                single(
                        exchange,
                        plural,
                        namespace,
                        name == null ? body.at("/metadata/name").asText() : name,
                        body);
            }
        }
    }

    private void single(Exchange exchange, String plural, String namespace, String name, JsonNode body)
            throws IOException {
        String method = exchange.request().method().name();
        ObjectNode stored = store.get(plural, namespace, name).orElse(null);
        JsonNode version = body.at("/metadata/resourceVersion");
        if (stored == null && !method.equals("POST") && !(method.equals("PATCH") && body.has("kind"))) {
            fail(exchange, 404);
        } else if (!body.isObject() || method.equals("DELETE")) {
            if (method.equals("DELETE")) {
                store.remove(plural, namespace, name);
            }
            respond(exchange, 200, stored);
        } else if (forbidden.test(body)) {
            fail(exchange, 403);
        } else if (method.equals("POST")
                ? stored != null || !version.isMissingNode()
                : method.equals("PUT") && !version.equals(stored.at("/metadata/resourceVersion"))) {
            fail(exchange, 409);
        } else {
            ObjectNode next = method.equals("PATCH") && stored != null
                    ? JSON.readerForUpdating(stored).readValue(body)
                    : (ObjectNode) body;
            if (!namespace.isEmpty()) {
                next.withObjectProperty("metadata").put("namespace", namespace);
            }
            respond(exchange, 200, query(exchange).containsKey("dryRun") ? next : store.put(plural, next));
        }
    }

    private void collection(Exchange exchange, String plural, String namespace) {
        Map<String, String> query = query(exchange);
        Predicate<JsonNode> selected = object -> (namespace.isEmpty()
                        || object.at("/metadata/namespace").asText().equals(namespace))
                && pairs(query.get("fieldSelector"), ",").entrySet().stream()
                        .allMatch(term -> object.at("/" + term.getKey().replace('.', '/'))
                                .asText()
                                .equals(term.getValue()))
                && pairs(query.get("labelSelector"), ",").entrySet().stream()
                        .allMatch(term -> object.at("/metadata/labels")
                                .path(term.getKey())
                                .asText()
                                .equals(term.getValue()));
        if (query.containsKey("watch")) {
            exchange.beginStream();
            threads.execute(() -> watch(exchange, plural, selected, Long.parseLong(query.get("resourceVersion"))));
        } else {
            ObjectNode list = JSON.createObjectNode();
            ObjectNode metadata = list.putObject("metadata").put("resourceVersion", Long.toString(store.version()));
            List<ObjectNode> all = store.all(plural).stream().filter(selected).toList();
            int from = Integer.parseInt(query.getOrDefault("continue", "0"));
            int until = Math.min(all.size(), from + Integer.parseInt(query.getOrDefault("limit", "1000000")));
            if (until < all.size()) {
                metadata.put("continue", Integer.toString(until));
            }
            list.putArray("items").addAll(all.subList(from, until));
            respond(exchange, 200, list);
        }
    }

    private void watch(Exchange exchange, String plural, Predicate<JsonNode> selected, long from) {
        try {
            for (Optional<ObjectStore.Change> next = store.after(from);
                    next.isPresent();
                    next = store.after(next.get().version())) {
                if (next.get().plural().equals(plural)
                        && selected.test(next.get().object())) {
                    exchange.send(event(next.get().type(), next.get().object()));
                }
            }
            exchange.send(event("ERROR", status(410)));
            exchange.end();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static String event(String type, JsonNode object) {
        return JSON.createObjectNode().put("type", type).set("object", object).toString();
    }

    private static Map<String, String> query(Exchange exchange) {
        Map<String, String> query = pairs(URI.create(exchange.request().uri()).getRawQuery(), "&");
        query.replaceAll((_, value) -> URLDecoder.decode(value, UTF_8));
        return query;
    }

    private static Map<String, String> pairs(String text, String separator) {
        var pairs = new HashMap<String, String>();
        Arrays.stream(Objects.requireNonNullElse(text, "").split(separator))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> pairs.put(pair[0], pair[1]));
        return pairs;
    }

    private static void fail(Exchange exchange, int code) {
        respond(exchange, code, status(code));
    }

    private static JsonNode status(int code) {
        return JSON.createObjectNode()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("code", code);
    }

    private static void respond(Exchange exchange, int code, JsonNode body) {
        exchange.respond(code, body.toString());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.close();
    }
}
