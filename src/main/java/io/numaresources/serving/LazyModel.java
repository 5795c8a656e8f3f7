package io.numaresources.serving;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has Jackson study each part of fabric8's model when it first meets one. It would otherwise study all that a type can
 * hold, such as a pod's thirty kinds of volume, and load each class with its builders.
 */
final class LazyModel extends BeanDeserializerModifier {
    private static final long serialVersionUID = 1L;

    private LazyModel() {}

    static SimpleModule module() {
        return new SimpleModule("lazy-model").setDeserializerModifier(new LazyModel());
    }

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
        // Records and other types that are made by a constructor keep their properties in a second place.
        if (!builder.getValueInstantiator().canCreateFromObjectWith()) {
            List<SettableBeanProperty> properties = new ArrayList<>();
            builder.getProperties().forEachRemaining(properties::add);
            for (SettableBeanProperty property : properties) {
                if (isModel(property.getType())
                        && !property.hasValueDeserializer()
                        && property.getAnnotation(JsonUnwrapped.class) == null) {
                    builder.addOrReplaceProperty(property.withValueDeserializer(new Deferred(property)), true);
                }
            }
        }
        return builder;
    }

    private static boolean isModel(JavaType type) {
        return type.isContainerType()
                ? isModel(type.getContentType())
                : type.isConcrete() && type.isTypeOrSubTypeOf(KubernetesResource.class);
    }

    private static final class Deferred extends JsonDeserializer<Object> {
        private final BeanProperty property;
        private volatile @Nullable JsonDeserializer<Object> actual;

        Deferred(BeanProperty property) {
            this.property = property;
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            JsonDeserializer<Object> known = actual;
            if (known == null) {
                known = context.findContextualValueDeserializer(property.getType(), property);
                actual = known;
            }
            return known.deserialize(parser, context);
        }
    }
}
