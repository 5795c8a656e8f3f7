package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.format.DateTimeParseException;
import java.util.stream.Collectors;

/** The converter from the trees of a user's file to Kubernetes objects. */
final class ModelReader {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private ModelReader() {}

    /** Takes the nulls out of the tree. Throws IllegalArgumentException for a field of the wrong type. */
    static <T> T read(JsonNode tree, Class<T> type) {
        dropNulls(tree);
        return JSON.convertValue(tree, type);
    }

    /** Says what is wrong with an object in the file's terms, not in those of our classes. */
    static String cause(RuntimeException e) {
        if (e.getCause() instanceof JsonMappingException mapping) {
            return path(mapping) + " has a value of the wrong type";
        }
        if (e instanceof DateTimeParseException time) {
            return "\"%s\" is not a time such as 2026-01-31T12:00:00Z".formatted(time.getParsedString());
        }
        return e instanceof NullPointerException ? "a required field is missing" : String.valueOf(e.getMessage());
    }

    /** Such as spec.containers[0].name. */
    static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
    }

    /** To Kubernetes a null field is an absent one. */
    private static void dropNulls(JsonNode tree) {
        if (tree instanceof ContainerNode<?> container) {
            container.removeNulls();
            container.forEach(ModelReader::dropNulls);
        }
    }
}
