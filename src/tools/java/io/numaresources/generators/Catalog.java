package io.numaresources.generators;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a file-based catalog of one bundle. Run by hack/olm-image. */
public final class Catalog {
    private Catalog() {}

    /** Arguments: the directory to write, the bundle's directory, and the bundle's image. */
    public static void main(String[] args) throws IOException {
        ObjectNode csv = YamlFiles.read(Path.of(args[1], Bundle.CSV_FILE)).getFirst();
        Path directory = Files.createDirectories(Path.of(args[0], Bundle.PACKAGE));
        Files.writeString(
                directory.resolve("catalog.json"),
                String.join(
                        "\n",
                        packageOf(csv).toPrettyString(),
                        channelOf(csv).toPrettyString(),
                        bundleOf(csv, args[2]).toPrettyString(),
                        ""));
    }

    private static ObjectNode packageOf(ObjectNode csv) {
        return entry("olm.package", Bundle.PACKAGE)
                .put("defaultChannel", Bundle.CHANNEL)
                .set("icon", csv.at("/spec/icon/0"));
    }

    private static ObjectNode channelOf(ObjectNode csv) {
        ObjectNode channel = entry("olm.channel", Bundle.CHANNEL).put("package", Bundle.PACKAGE);
        channel.putArray("entries")
                .addObject()
                .put("name", csv.at("/metadata/name").asText())
                .put("skipRange", csv.at("/metadata/annotations/olm.skipRange").asText());
        return channel;
    }

    private static ObjectNode bundleOf(ObjectNode csv, String image) {
        JsonNode spec = csv.get("spec");
        ObjectNode bundle = entry("olm.bundle", csv.at("/metadata/name").asText())
                .put("package", Bundle.PACKAGE)
                .put("image", image);
        bundle.putArray("relatedImages")
                .addAll((ArrayNode) spec.get("relatedImages"))
                .addObject()
                .put("name", "")
                .put("image", image);

        ArrayNode properties = bundle.putArray("properties");
        property(properties, "olm.package").put("packageName", Bundle.PACKAGE).set("version", spec.get("version"));
        for (JsonNode owned : spec.at("/customresourcedefinitions/owned")) {
            property(properties, "olm.gvk")
                    .put("group", owned.get("name").asText().split("\\.", 2)[1])
                    .put("kind", owned.get("kind").asText())
                    .put("version", owned.get("version").asText());
        }
        // What the console lists without pulling the bundle.
        ObjectNode listing = property(properties, "olm.csv.metadata");
        listing.set("annotations", csv.at("/metadata/annotations"));
        listing.set("crdDescriptions", spec.get("customresourcedefinitions"));
        listing.setAll(((ObjectNode) spec.deepCopy())
                .retain(
                        "description",
                        "displayName",
                        "installModes",
                        "keywords",
                        "maturity",
                        "minKubeVersion",
                        "provider"));
        return bundle;
    }

    private static ObjectNode entry(String schema, String name) {
        return YamlFiles.MAPPER.createObjectNode().put("schema", schema).put("name", name);
    }

    private static ObjectNode property(ArrayNode properties, String type) {
        return properties.addObject().put("type", type).putObject("value");
    }
}
