package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The reader of users' files. Like kubectl it takes YAML or JSON, with any number of documents, and takes Lists apart.
 */
final class Manifests {
    /** Enough for the dump of a large cluster. */
    static final int MAX_BYTES = 64 << 20;

    static final int MAX_DEPTH = 64;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build());

    private Manifests() {}

    /** Every object in the file, in order. The name - means standard input. */
    static List<ObjectNode> read(String file) {
        return read(file, MAX_BYTES);
    }

    static List<ObjectNode> read(String file, int maxBytes) {
        try {
            List<ObjectNode> objects = new ArrayList<>();
            documents(text(file, maxBytes)).forEach(document -> collect(document, objects));
            return objects;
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

    private static List<JsonNode> documents(String text) {
        // JSON may be indented with tabs, which YAML forbids. YAML in flow style has bare keys.
        if (!Pattern.compile("\\s*+\\[?\\s*+\\{\\s*+\"").matcher(text).lookingAt()) {
            return YamlDocuments.parse(text);
        }
        try (var parser = JSON.createParser(text)) {
            List<JsonNode> documents = new ArrayList<>();
            while (parser.nextToken() != null) {
                documents.add(JSON.readTree(parser));
            }
            return documents;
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

    private static void collect(JsonNode document, List<ObjectNode> objects) {
        String kind = document.path("kind").asText();
        if (document.isArray()) {
            document.forEach(item -> collect(item, objects));
        } else if (kind.endsWith("List") && document.has("items")) {
            for (JsonNode item : document.get("items")) {
                // The API server leaves these out of the items of a typed list.
                if (item instanceof ObjectNode object && !object.has("kind") && !kind.equals("List")) {
                    object.put("kind", kind.substring(0, kind.length() - "List".length()))
                            .set("apiVersion", document.get("apiVersion"));
                }
                collect(item, objects);
            }
        } else if (document instanceof ObjectNode object && !kind.isEmpty()) {
            objects.add(object);
        } else if (!document.isNull()) {
            throw new BadInputException(
                    "document or item %d is not a Kubernetes object: it has no kind".formatted(objects.size() + 1));
        }
    }
}
