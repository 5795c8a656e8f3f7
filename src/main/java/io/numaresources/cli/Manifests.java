package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The reader of users' files. Like kubectl it takes YAML or JSON, with any number of documents, and takes Lists apart.
 */
final class Manifests {
    /** Enough for the dump of a large cluster. */
    static final int MAX_BYTES = 128 << 20;

    static final int MAX_DEPTH = 64;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build());

    /** JSON may be indented with tabs, which YAML forbids. YAML in flow style has bare keys. */
    private static final Pattern STARTS_AS_JSON = Pattern.compile("\\s*+\\[?\\s*+\\{\\s*+\"");

    private final Consumer<ObjectNode> receiver;
    private int count;

    private Manifests(Consumer<ObjectNode> receiver) {
        this.receiver = receiver;
    }

    /** Hands over every object in the file, and keeps none. The name - means standard input. */
    static void read(String file, int maxBytes, Consumer<ObjectNode> receiver) {
        try {
            var reader = new Manifests(receiver);
            String text = text(file, maxBytes);
            // No string of JSON holds a line break, so these can only be YAML's separators and comments.
            if (STARTS_AS_JSON.matcher(text).lookingAt() && !text.contains("\n---") && !text.contains("\n#")) {
                reader.readJson(text);
            } else {
                YamlDocuments.parse(text, reader::takeItem, reader::collect);
            }
        } catch (BadInputException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
    }

    static String text(String file, int maxBytes) {
        try (InputStream input = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] bytes = input.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new BadInputException("it is larger than the limit of " + (maxBytes >> 20) + " MiB");
            }
            return new UnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString();
        } catch (NoSuchFileException e) {
            throw new BadInputException("no such file", e);
        } catch (AccessDeniedException e) {
            throw new BadInputException("permission denied", e);
        } catch (CharacterCodingException e) {
            throw new BadInputException("it is not UTF-8 text; save it as UTF-8", e);
        } catch (IOException | InvalidPathException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }

    private void readJson(String text) {
        try (var parser = JSON.createParser(text)) {
            while (parser.nextToken() != null) {
                collect(parser.isExpectedStartObjectToken() ? itemByItem(parser) : JSON.readTree(parser));
            }
        } catch (StreamConstraintsException e) {
            throw new BadInputException(
                    "it is past a limit: " + e.getOriginalMessage().replaceFirst(", from `.*`", ""), e);
        } catch (JsonProcessingException e) {
            JsonLocation at = requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new BadInputException(
                    "line %d, column %d: not valid JSON: %s"
                            .formatted(at.getLineNr(), at.getColumnNr(), e.getOriginalMessage()),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The object, less the items that could be handed over at once. */
    private JsonNode itemByItem(JsonParser parser) throws IOException {
        ObjectNode object = JSON.createObjectNode();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
                ArrayNode left = object.putArray(field);
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    JsonNode item = JSON.readTree(parser);
                    if (!takeItem(typed(item, object))) {
                        left.add(item);
                    }
                }
            } else {
                object.set(field, JSON.readTree(parser));
            }
        }
        return object;
    }

    /** An item with no kind has to wait for that of its list. */
    private boolean takeItem(JsonNode item) {
        if (item.has("kind")) {
            collect(item);
        }
        return item.has("kind");
    }

    /** The API server leaves the kind and the version out of the items of a typed list. */
    private static JsonNode typed(JsonNode item, JsonNode list) {
        String kind = list.path("kind").asText();
        if (item instanceof ObjectNode object && !object.has("kind") && kind.matches(".+List")) {
            object.put("kind", kind.substring(0, kind.length() - "List".length()))
                    .set("apiVersion", list.get("apiVersion"));
        }
        return item;
    }

    private void collect(JsonNode document) {
        String kind = document.path("kind").asText();
        if (document.isArray()) {
            document.forEach(this::collect);
        } else if (kind.endsWith("List") && document.has("items")) {
            document.get("items").forEach(item -> collect(typed(item, document)));
        } else if (document instanceof ObjectNode object && !kind.isEmpty()) {
            count++;
            receiver.accept(object);
        } else if (!document.isNull()) {
            throw new BadInputException(
                    "document or item %d is not a Kubernetes object: it has no kind".formatted(count + 1));
        }
    }
}
