package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.Names;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command {@code kubectl numa dump}. It writes only the fields that {@code dump-fields.yaml} names. */
@Command(
        name = "dump",
        description =
                "Write what the other commands and a support case need, as JSON. Of pods it holds names, labels and requests, and no variable, command, image or address.")
final class DumpCommand implements Runnable {
    private final KubernetesSerialization json = new KubernetesSerialization();

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        var _ = output.isJson();
        JsonNode fields = json.convertValue(
                        new Yaml().load(DumpCommand.class.getResourceAsStream("dump-fields.yaml")), JsonNode.class)
                .get("kinds");
        // Nothing is written until all has been read, so that a failure leaves no dump that looks whole.
        var items = new ArrayList<String>();
        options.read(object -> {
            JsonNode tree = json.convertValue(withoutPrivateText(object), JsonNode.class);
            ObjectNode kept = JsonNodeFactory.instance
                    .objectNode()
                    .put("apiVersion", object.getApiVersion())
                    .put("kind", object.getKind());
            items.add(kept.setAll((ObjectNode) select(tree, fields.path(object.getKind())))
                    .toString());
        });
        PrintWriter out = output.out();
        out.print("{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[");
        for (int i = 0; i < items.size(); i++) {
            out.print((i == 0 ? "\n" : ",\n") + items.get(i));
        }
        out.println("\n]}");
    }

    /** Of all variables only the exporter's settings stay, and of a pod's messages only its scheduler's. */
    private static HasMetadata withoutPrivateText(HasMetadata object) {
        PodSpec spec = object instanceof Pod pod
                ? pod.getSpec()
                : object instanceof DaemonSet set ? set.getSpec().getTemplate().getSpec() : null;
        boolean exporter = Names.hasExporterLabel(object.getMetadata().getLabels());
        if (spec != null) {
            Stream.concat(spec.getInitContainers().stream(), spec.getContainers().stream())
                    .forEach(container -> container
                            .getEnv()
                            .removeIf(variable -> !exporter || !ExporterSettings.VARIABLE.equals(variable.getName())));
            spec.getVolumes()
                    .removeIf(volume -> volume.getPersistentVolumeClaim() == null && volume.getEmptyDir() == null);
        }
        if (object instanceof Pod pod && pod.getStatus() != null) {
            pod.getStatus().getConditions().stream()
                    .filter(condition -> !"PodScheduled".equals(condition.getType()))
                    .forEach(condition -> condition.setMessage(null));
        }
        return object;
    }

    private static JsonNode select(JsonNode tree, JsonNode fields) {
        if (fields.asBoolean()) {
            return tree;
        }
        if (tree.isArray()) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(tree.valueStream().map(item -> select(item, fields)).toList());
        }
        ObjectNode kept = JsonNodeFactory.instance.objectNode();
        tree.forEachEntry((key, value) -> {
            JsonNode wanted =
                    fields.has(key) ? fields.get(key) : fields.get(key.substring(0, key.indexOf('/') + 1) + "*");
            if (wanted != null) {
                kept.set(key, select(value, wanted));
            }
        });
        return kept;
    }
}
