package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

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
            setAllowDuplicateKeys(false);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }

        @Nullable
        Object valueOf(Node node) {
            return constructDocument(node);
        }
    }

    /** It hands over the items of a List one by one, as the nodes of a whole dump would take thirty times its size. */
    private static final class ItemByItem extends Composer {
        private final Predicate<Node> takeItem;
        private boolean nested;

        ItemByItem(String text, LoaderOptions options, Predicate<Node> takeItem) {
            super(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
            this.takeItem = takeItem;
        }

        @Override
        protected void composeMappingChildren(List<NodeTuple> children, MappingNode parent) {
            boolean wasNested = nested;
            nested = true;
            var key = composeKeyNode(parent);
            if (!wasNested
                    && key instanceof ScalarNode name
                    && name.getValue().equals("items")
                    && parser.checkEvent(Event.ID.SequenceStart)) {
                var left = new ArrayList<Node>();
                parser.getEvent();
                while (!parser.checkEvent(Event.ID.SequenceEnd)) {
                    Node item = composeValueNode(parent);
                    if (!takeItem.test(item)) {
                        left.add(item);
                    }
                }
                parser.getEvent();
                children.add(new NodeTuple(key, new SequenceNode(Tag.SEQ, left, DumperOptions.FlowStyle.BLOCK)));
            } else {
                parent.setMerged(parent.isMerged() || key.getTag().equals(Tag.MERGE));
                children.add(new NodeTuple(key, composeValueNode(parent)));
            }
            nested = wasNested;
        }
    }

    private YamlDocuments(int textLength) {
        valuesLeft = textLength + 100_000L;
    }

    /** {@code takeItem} is offered each item of a List, and returns false to leave it in its document. */
    static void parse(String text, Predicate<JsonNode> takeItem, Consumer<JsonNode> documents) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Manifests.MAX_BYTES);
        options.setNestingDepthLimit(Manifests.MAX_DEPTH);
        options.setMaxAliasesForCollections(MAX_ALIASES);
        var converter = new YamlDocuments(text.length());
        var types = new KubernetesTypes(options);
        try {
            var composer = new ItemByItem(text, options, item -> takeItem.test(converter.tree(types.valueOf(item), 1)));
            while (composer.checkNode()) {
                documents.accept(converter.tree(types.valueOf(composer.getNode()), 0));
            }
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
