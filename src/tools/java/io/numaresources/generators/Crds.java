package io.numaresources.generators;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds to fabric8's generated CRDs what its annotations cannot say. Run by hack/crds. */
public final class Crds {
    /** API types use strings, since one unknown enum value would stop an informer. Such a pattern marks a choice. */
    private static final Pattern CHOICE = Pattern.compile("\\^\\(([A-Za-z|]+)\\)\\$");

    private static final Set<String> QUANTITIES = Set.of("capacity", "allocatable", "available", "limits", "requests");
    private static final String NUMBER = "(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))";
    private static final String QUANTITY = "^" + NUMBER + "(([KMGTPE]i)|[numkMGTPE]|([eE]" + NUMBER + "))?$";

    private static final String CONDITIONS = """
            type: array
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [type]
            items:
              type: object
              required: [lastTransitionTime, message, reason, status, type]
              properties:
                type: {type: string, description: What the condition is about.}
                status: {type: string, enum: ["True", "False", Unknown], description: Whether it holds.}
                reason: {type: string, minLength: 1, description: "The cause, for programs."}
                message: {type: string, description: "The cause and the fix, for people."}
                lastTransitionTime: {type: string, format: date-time, description: When the status last changed.}
                observedGeneration: {type: integer, format: int64, description: The metadata.generation that was judged.}
            """;

    private Crds() {}

    /** Arguments: the generator's directory, and the one to write to. */
    public static void main(String[] args) throws IOException {
        for (ObjectNode crd : YamlFiles.readAll(Path.of(args[0]))) {
            ArrayNode versions = (ArrayNode) crd.at("/spec/versions");
            ObjectNode stored = (ObjectNode) versions.get(0);
            tighten("", schemaOf(stored));
            ObjectNode names = (ObjectNode) crd.at("/spec/names");
            names.put("listKind", names.get("kind").asText() + "List");
            if (names.get("kind").asText().equals("NodeResourceTopology")) {
                finishTopology(crd, stored);
                versions.insert(0, topologyV1alpha1(stored));
            } else {
                finishSingleton(names.get("singular").asText(), stored);
                versions.add(singletonV1alpha1(stored));
            }
            YamlFiles.write(Path.of(args[1], crd.at("/metadata/name").asText() + ".yaml"), "crds", crd);
        }
    }

    private static void tighten(String field, ObjectNode schema) {
        Matcher choice = CHOICE.matcher(schema.path("pattern").asText());
        if (choice.matches()) {
            schema.remove("pattern");
            Pattern.compile("\\|").splitAsStream(choice.group(1)).forEach(schema.putArray("enum")::add);
        }
        for (String bound : new String[] {"minimum", "maximum"}) {
            // The generator writes 2.147483647E9, which YAML 1.1 parsers take for a string.
            if (schema.has(bound) && schema.get("type").asText().equals("integer")) {
                schema.put(bound, schema.get(bound).asLong());
            }
        }
        if (QUANTITIES.contains(field) && schema.has("x-kubernetes-int-or-string")) {
            schema.put("pattern", QUANTITY);
        }
        schema.path("properties").properties().forEach(child -> tighten(child.getKey(), (ObjectNode) child.getValue()));
        for (String container : new String[] {"items", "additionalProperties"}) {
            if (schema.get(container) instanceof ObjectNode element) {
                tighten(field, element);
            }
        }
    }

    private static void finishSingleton(String name, ObjectNode version) throws IOException {
        ObjectNode schema = schemaOf(version);
        schema.withObject("/properties/spec").put("description", "What should run. Every field is optional.");
        schema.withObject("/properties/status").put("description", "What does run.");
        schema.withObject("/properties/status/properties/conditions").setAll(YamlFiles.parse(CONDITIONS));
        schema.withArrayProperty("x-kubernetes-validations")
                .addObject()
                .put("rule", "self.metadata.name == '" + name + "'")
                .put("message", "there is one object of this kind in a cluster, and its name must be " + name);
        ArrayNode columns = version.withArrayProperty("additionalPrinterColumns")
                .add(YamlFiles.parse("{name: Age, type: date, jsonPath: .metadata.creationTimestamp}"));
        // The generator sorts by path, which puts the long columns of `-o wide` between the short ones.
        List<JsonNode> shortFirst = columns.valueStream()
                .sorted(Comparator.comparingInt(
                        column -> column.path("priority").asInt()))
                .toList();
        columns.removeAll().addAll(shortFirst);
    }

    /** Old manifests use it, and a server rejects a CRD that drops a version in which objects were once stored. */
    private static ObjectNode singletonV1alpha1(ObjectNode stored) {
        ObjectNode old =
                stored.deepCopy().put("name", "v1alpha1").put("storage", false).put("deprecated", true);
        if (schemaOf(old).at("/properties/spec/properties/nodeGroups/items/properties") instanceof ObjectNode group) {
            group.putObject("disablePodsFingerprinting")
                    .put("type", "boolean")
                    .put("description", "Not stored. Use config.podsFingerprinting.");
        }
        return old;
    }

    private static void finishTopology(ObjectNode crd, ObjectNode version) {
        crd.withObject("/metadata/annotations")
                .put("api-approved.kubernetes.io", "https://github.com/kubernetes/enhancements/pull/1870");
        schemaOf(version)
                .withObject("/properties/zones/items/properties/costs/items/properties/value")
                .put("format", "int64");
    }

    private static ObjectNode topologyV1alpha1(ObjectNode stored) {
        ObjectNode old = stored.deepCopy().put("name", "v1alpha1").put("storage", false);
        schemaOf(old).withObjectProperty("properties").remove("attributes");
        schemaOf(old).putArray("required").add("topologyPolicies").add("zones");
        return old;
    }

    private static ObjectNode schemaOf(JsonNode version) {
        return (ObjectNode) version.at("/schema/openAPIV3Schema");
    }
}
