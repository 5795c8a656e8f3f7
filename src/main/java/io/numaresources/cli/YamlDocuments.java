package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;

/** YAML as JSON trees. Jackson's own YAML parser would silently read an alias as its name. */
final class YamlDocuments {
    private static final int MAX_ALIASES = 1000;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Aliases may repeat a part of the text, but not multiply it without end. */
    private long valuesLeft;

    /** To Kubernetes a time stamp is a string. */
    private static final class KubernetesTypes extends SafeConstructor {
        KubernetesTypes(LoaderOptions options) {
            super(options);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }

    private YamlDocuments(int textLength) {
        valuesLeft = textLength + 100_000L;
    }

    static List<JsonNode> parse(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Manifests.MAX_BYTES);
        options.setNestingDepthLimit(Manifests.MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        options.setAllowDuplicateKeys(false);
        YamlDocuments converter = new YamlDocuments(text.length());
        List<JsonNode> documents = new ArrayList<>();
        try {
            new Yaml(new KubernetesTypes(options))
                    .loadAll(text)
                    .forEach(document -> documents.add(converter.tree(document, 0)));
            return documents;
        } catch (MarkedYAMLException e) {
            String at = e.getProblemMark() == null
                    ? ""
                    : "line %d, column %d: "
                            .formatted(
                                    e.getProblemMark().getLine() + 1,
                                    e.getProblemMark().getColumn() + 1);
            throw new BadInputException(at + "not valid YAML: " + e.getProblem() + invisibleCause(text), e);
        } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
            throw new BadInputException("cannot be read as YAML: " + e.getMessage(), e);
        }
    }

    /** Text copied from a web page looks right and is not. */
    private static String invisibleCause(String text) {
        int at = text.indexOf('\u00a0');
        return at < 0
                ? ""
                : "; line %d has a no-break space, which YAML does not take for a space"
                        .formatted(text.substring(0, at + 1).lines().count());
    }

    private JsonNode tree(@Nullable Object value, int depth) {
        if (depth > Manifests.MAX_DEPTH || --valuesLeft < 0) {
            throw new BadInputException("its aliases expand past the limits of size and nesting");
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = JSON.createObjectNode();
            map.forEach((key, child) -> object.set(tree(key, depth + 1).asText(), tree(child, depth + 1)));
            return object;
        }
        if (value instanceof Collection<?> items) {
            ArrayNode array = JSON.createArrayNode();
            items.forEach(item -> array.add(tree(item, depth + 1)));
            return array;
        }
        return switch (value) {
            case null -> JSON.nullNode();
            case String text -> JSON.getNodeFactory().textNode(text);
            case Object[] _ -> throw new BadInputException("it uses !!pairs, which Kubernetes does not read");
            default -> JSON.valueToTree(value);
        };
    }
}
