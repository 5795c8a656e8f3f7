package io.numaresources.generators;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the OLM bundle from crds/, operator/ and manifests/quickstart.yaml. Run by hack/bundle. */
public final class Bundle {
    static final String PACKAGE = "numaresources-operator";
    static final String CHANNEL = "stable";
    static final String CSV_FILE = "manifests/" + PACKAGE + ".clusterserviceversion.yaml";

    private static final Map<String, String> WIDGETS = Map.of(
            "conditions", "urn:alm:descriptor:io.kubernetes.conditions",
            "replicas", "urn:alm:descriptor:com.tectonic.ui:podCount",
            "resources", "urn:alm:descriptor:com.tectonic.ui:resourceRequirements");

    private final String version;
    private final String image;
    private final List<ObjectNode> base = YamlFiles.readAll(Path.of("operator"));
    private final List<ObjectNode> crds = YamlFiles.readAll(Path.of("crds")).stream()
            .filter(crd -> crd.at("/spec/group").asText().equals("nodetopology.openshift.io"))
            .toList();

    private Bundle(String version, String image) {
        this.version = version;
        this.image = image;
    }

    /** Arguments: the directory to write, the version, and the operator's image. */
    public static void main(String[] args) throws IOException {
        new Bundle(args[1], args[2]).write(Path.of(args[0]));
    }

    private void write(Path directory) throws IOException {
        YamlFiles.write(directory.resolve(CSV_FILE), "bundle", clusterServiceVersion());
        for (ObjectNode crd : crds) {
            YamlFiles.write(directory.resolve("manifests/" + nameOf(crd) + ".yaml"), "bundle", crd);
        }
        for (ObjectNode role : ofKind("ClusterRole")) {
            if (ofKind("ClusterRoleBinding").stream()
                    .noneMatch(binding -> binding.at("/roleRef/name").asText().equals(nameOf(role)))) {
                YamlFiles.write(directory.resolve("manifests/" + nameOf(role) + ".clusterrole.yaml"), "bundle", role);
            }
        }
        ObjectNode metadata = YamlFiles.MAPPER.createObjectNode();
        String prefix = "operators.operatorframework.io.bundle.";
        metadata.putObject("annotations")
                .put(prefix + "mediatype.v1", "registry+v1")
                .put(prefix + "manifests.v1", "manifests/")
                .put(prefix + "metadata.v1", "metadata/")
                .put(prefix + "package.v1", PACKAGE)
                .put(prefix + "channels.v1", CHANNEL)
                .put(prefix + "channel.default.v1", CHANNEL);
        YamlFiles.write(directory.resolve("metadata/annotations.yaml"), "bundle", metadata);
    }

    private ObjectNode clusterServiceVersion() throws IOException {
        ObjectNode csv = YamlFiles.read(Path.of("operator/olm/clusterserviceversion.yaml"))
                .getFirst();
        csv.withObjectProperty("metadata").put("name", PACKAGE + ".v" + version);
        csv.withObject("/metadata/annotations")
                .put("containerImage", image)
                // Every release opens what earlier ones stored, so any of them upgrades in one step.
                .put("olm.skipRange", ">=0.0.0 <" + version)
                .put(
                        "alm-examples",
                        YamlFiles.MAPPER
                                .valueToTree(YamlFiles.read(Path.of("manifests/quickstart.yaml")))
                                .toString());
        ObjectNode spec = csv.withObjectProperty("spec").put("version", version);
        spec.putArray("icon")
                .addObject()
                .put("mediatype", "image/svg+xml")
                .put(
                        "base64data",
                        Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of("operator/olm/icon.svg"))));
        spec.putArray("relatedImages").addObject().put("name", "operator").put("image", image);
        ArrayNode owned = spec.putObject("customresourcedefinitions").putArray("owned");
        crds.forEach(crd -> crd.at("/spec/versions").forEach(served -> owned.add(description(crd, served))));
        spec.putObject("install").put("strategy", "deployment").set("spec", strategy());
        return csv;
    }

    private ObjectNode strategy() {
        ObjectNode deployment = ofKind("Deployment").getFirst();
        ObjectNode container = (ObjectNode) deployment.at("/spec/template/spec/containers/0");
        container.put("image", image);
        for (JsonNode variable : container.path("env")) {
            if (variable.path("name").asText().equals("RELATED_IMAGE_OPERATOR")) {
                ((ObjectNode) variable).put("value", image);
            }
        }
        ObjectNode strategy = YamlFiles.MAPPER.createObjectNode();
        ObjectNode entry = strategy.putArray("deployments").addObject().put("name", nameOf(deployment));
        entry.set("label", deployment.at("/metadata/labels"));
        entry.set("spec", deployment.get("spec"));
        String account = deployment.at("/spec/template/spec/serviceAccountName").asText();
        strategy.putArray("clusterPermissions").add(permissionsOf(account, "ClusterRole"));
        strategy.putArray("permissions").add(permissionsOf(account, "Role"));
        return strategy;
    }

    private ObjectNode permissionsOf(String account, String roleKind) {
        ObjectNode permissions = YamlFiles.MAPPER.createObjectNode().put("serviceAccountName", account);
        ArrayNode rules = permissions.putArray("rules");
        for (ObjectNode binding : ofKind(roleKind + "Binding")) {
            ofKind(roleKind).stream()
                    .filter(role ->
                            nameOf(role).equals(binding.at("/roleRef/name").asText()))
                    .forEach(role -> rules.addAll((ArrayNode) role.get("rules")));
        }
        return permissions;
    }

    private static ObjectNode description(ObjectNode crd, JsonNode served) {
        JsonNode schema = served.at("/schema/openAPIV3Schema");
        String kind = crd.at("/spec/names/kind").asText();
        ObjectNode owned = YamlFiles.MAPPER
                .createObjectNode()
                .put("name", nameOf(crd))
                .put("kind", kind)
                .put("version", served.get("name").asText())
                .put("displayName", words(kind))
                .put("description", schema.get("description").asText());
        if (served.get("storage").asBoolean()) {
            owned.set("specDescriptors", descriptors(schema.at("/properties/spec")));
            owned.set("statusDescriptors", descriptors(schema.at("/properties/status")));
        }
        return owned;
    }

    /** What the console shows of each field. */
    private static ArrayNode descriptors(JsonNode schema) {
        ArrayNode descriptors = YamlFiles.MAPPER.createArrayNode();
        for (var field : schema.get("properties").properties()) {
            ObjectNode descriptor = descriptors
                    .addObject()
                    .put("path", field.getKey())
                    .put("displayName", words(field.getKey()))
                    .put("description", field.getValue().path("description").asText());
            if (WIDGETS.containsKey(field.getKey())) {
                descriptor.putArray("x-descriptors").add(WIDGETS.get(field.getKey()));
            }
        }
        return descriptors;
    }

    private static String words(String camelCase) {
        String spaced = camelCase.replaceAll("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ");
        return spaced.substring(0, 1).toUpperCase(Locale.ROOT) + spaced.substring(1);
    }

    private List<ObjectNode> ofKind(String kind) {
        return base.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .toList();
    }

    private static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asText();
    }
}
