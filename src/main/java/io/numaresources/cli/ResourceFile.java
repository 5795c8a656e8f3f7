package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The reader of our two resources in a file. It is as strict about their fields as kubectl apply would be. */
final class ResourceFile {
    private static final int MAX_BYTES = 4 << 20;

    private static final String GROUP = HasMetadata.getGroup(NUMAResourcesScheduler.class);

    private static final ObjectMapper STRICT = JsonMapper.builder()
            .annotationIntrospector(new NoUnknownFields())
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .withCoercionConfig(
                    LogicalType.Textual,
                    config -> config.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                            .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
            .build();

    /** The API types are lenient for the operator's sake; here a misspelt field must not pass. */
    private static final class NoUnknownFields extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        @Override
        public JsonIgnoreProperties.Value findPropertyIgnoralByName(MapperConfig<?> config, Annotated annotated) {
            return JsonIgnoreProperties.Value.empty();
        }

        @Override
        public Boolean hasAnySetter(Annotated annotated) {
            return false;
        }
    }

    private record Document<S>(
            @Nullable String apiVersion,
            String kind,
            @Nullable ObjectMeta metadata,
            @Nullable S spec,
            @Nullable JsonNode status) {}

    final @Nullable NUMAResourcesScheduler scheduler;
    final @Nullable NUMAResourcesOperator operator;

    /** The file must hold one of either kind, or one of each. */
    ResourceFile(String file) {
        var found = new ArrayList<ObjectNode>();
        Manifests.read(file, MAX_BYTES, found::add);
        scheduler = read(file, found, new NUMAResourcesScheduler(), SchedulerSpec.EMPTY);
        operator = read(file, found, new NUMAResourcesOperator(), NUMAResourcesOperatorSpec.EMPTY);
        if (scheduler == null && operator == null) {
            throw new BadInputException(
                    file
                            + ": it holds 0 objects of kind NUMAResourcesScheduler or NUMAResourcesOperator, and must hold one");
        }
    }

    private static <S, R extends CustomResource<S, ?>> @Nullable R read(
            String file, List<ObjectNode> objects, R resource, S empty) {
        List<ObjectNode> found = objects.stream()
                .filter(object -> object.get("kind").asText().equals(resource.getKind()))
                .toList();
        if (found.size() > 1) {
            throw new BadInputException("%s: it holds %d objects of kind %s, and must hold one"
                    .formatted(file, found.size(), resource.getKind()));
        }
        if (found.isEmpty()) {
            return null;
        }
        Document<S> document = parse(file, found.getFirst(), empty.getClass());
        if (!List.of(GROUP + "/v1", GROUP + "/v1alpha1").contains(requireNonNullElse(document.apiVersion(), ""))) {
            throw new BadInputException("%s: apiVersion is %s, and must be %s/v1"
                    .formatted(file, requireNonNullElse(document.apiVersion(), "missing"), GROUP));
        }
        resource.setMetadata(requireNonNullElse(document.metadata(), new ObjectMeta()));
        resource.setSpec(requireNonNullElse(document.spec(), empty));
        return resource;
    }

    private static <S> Document<S> parse(String file, ObjectNode object, Class<?> spec) {
        try {
            return STRICT.treeToValue(object, STRICT.getTypeFactory().constructParametricType(Document.class, spec));
        } catch (UnrecognizedPropertyException e) {
            throw new BadInputException(
                    "%s: unknown field %s; the fields there are %s"
                            .formatted(
                                    file,
                                    ModelReader.path(e),
                                    e.getKnownPropertyIds().stream()
                                            .map(Object::toString)
                                            .sorted()
                                            .collect(Collectors.joining(", "))),
                    e);
        } catch (MismatchedInputException e) {
            throw new BadInputException(
                    "%s: %s must be %s".formatted(file, ModelReader.path(e), describe(e.getTargetType())), e);
        } catch (JsonMappingException e) {
            throw new BadInputException("%s: %s: %s".formatted(file, ModelReader.path(e), e.getOriginalMessage()), e);
        } catch (JsonProcessingException e) {
            throw new BadInputException(file + ": " + e.getOriginalMessage(), e);
        }
    }

    private static String describe(@Nullable Class<?> type) {
        if (type == String.class) {
            return "a string; put it in quotes";
        }
        if (type != null && Number.class.isAssignableFrom(type)) {
            return "a whole number, without quotes";
        }
        return type != null && Collection.class.isAssignableFrom(type) ? "a list" : "a map of fields";
    }
}
