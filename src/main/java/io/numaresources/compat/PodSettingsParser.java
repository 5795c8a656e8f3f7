package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.numaresources.api.Defaults;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.k8s.Quantities;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a spec that says where the scheduler's pods run and what they get. */
final class PodSettingsParser {
    private static final List<Toleration> CONTROL_PLANE = Stream.of("control-plane", "master")
            .map(role -> new TolerationBuilder()
                    .withKey("node-role.kubernetes.io/" + role)
                    .withOperator("Exists")
                    .withEffect("NoSchedule")
                    .build())
            .toList();
    private static final Pattern LABEL_VALUE = Pattern.compile("(?:[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");
    private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?");

    private PodSettingsParser() {}

    static SchedulerSettings.Pods parse(SchedulerSpec spec, boolean guaranteed, FieldReader reader) {
        String priorityClass = requireNonNullElse(spec.priorityClassName(), Defaults.PRIORITY_CLASS);
        if (!priorityClass.isEmpty()) {
            objectName("priorityClassName", priorityClass, reader);
        }
        List<LocalObjectReference> secrets = present(spec.imagePullSecrets());
        secrets.forEach(
                secret -> objectName("imagePullSecrets[].name", requireNonNullElse(secret.getName(), ""), reader));
        return new SchedulerSettings.Pods(
                secrets,
                resources(
                        "resources",
                        spec.resources(),
                        guaranteed
                                ? fixed("600m", "1200Mi")
                                : requests(Defaults.SCHEDULER_CPU, Defaults.SCHEDULER_MEMORY),
                        reader),
                resources(
                        "extenderResources",
                        spec.extenderResources(),
                        guaranteed
                                ? fixed("600m", "640Mi")
                                : requests(Defaults.EXTENDER_CPU, Defaults.EXTENDER_MEMORY)
                                        .edit()
                                        .addToLimits("memory", new Quantity(Defaults.EXTENDER_MEMORY_LIMIT))
                                        .build(),
                        reader),
                nodeSelector(requireNonNullElse(spec.nodeSelector(), Map.of()), reader),
                tolerations(present(spec.tolerations()), reader),
                priorityClass);
    }

    private static <T> List<T> present(@Nullable List<T> items) {
        return items == null
                ? List.of()
                : items.stream().filter(Objects::nonNull).toList();
    }

    private static void objectName(String field, String name, FieldReader reader) {
        if (!OBJECT_NAME.matcher(name).matches()) {
            reader.refuse(field, name, "use an object's name, of lower-case letters, digits, '-' and '.'");
        }
    }

    private static Map<String, String> nodeSelector(Map<String, String> asked, FieldReader reader) {
        Map<String, String> selector = new TreeMap<>(Map.of("kubernetes.io/os", "linux"));
        asked.forEach((key, value) -> {
            reader.qualifiedName("nodeSelector", key);
            selector.put(key, label("nodeSelector." + key, value, reader));
        });
        return selector;
    }

    private static String label(String field, @Nullable String value, FieldReader reader) {
        String text = requireNonNullElse(value, "");
        if (!LABEL_VALUE.matcher(text).matches()) {
            reader.refuse(field, text, "use up to 63 letters, digits, '-', '_' and '.'");
        }
        return text;
    }

    private static List<Toleration> tolerations(List<Toleration> asked, FieldReader reader) {
        for (int index = 0; index < asked.size(); index++) {
            Toleration toleration = asked.get(index);
            String field = "tolerations[" + index + "]";
            boolean exists =
                    reader.choice(field + ".operator", toleration.getOperator(), List.of("Equal", "Exists")) == 1;
            reader.choice(
                    field + ".effect", toleration.getEffect(), List.of("NoSchedule", "PreferNoSchedule", "NoExecute"));
            String value = label(field + ".value", toleration.getValue(), reader);
            if (exists && !value.isEmpty()) {
                reader.refuse(field + ".value", value, "leave it out when the operator is Exists");
            }
            if (!exists || !FieldReader.isUnset(toleration.getKey())) {
                reader.qualifiedName(field + ".key", requireNonNullElse(toleration.getKey(), ""));
            }
        }
        return Stream.concat(CONTROL_PLANE.stream(), asked.stream()).toList();
    }

    private static ResourceRequirements resources(
            String field, SchedulerSpec.@Nullable Resources asked, ResourceRequirements otherwise, FieldReader reader) {
        if (asked == null) {
            return otherwise;
        }
        Map<String, Quantity> requests = quantities(field + ".requests", asked.requests(), reader);
        Map<String, Quantity> limits = quantities(field + ".limits", asked.limits(), reader);
        requests.forEach((name, request) -> {
            if (Quantities.amount(name, request) > Quantities.amount(name, limits.getOrDefault(name, request))) {
                reader.refuse(field + ".requests." + name, request, "keep it within the limit of " + limits.get(name));
            }
        });
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    private static Map<String, Quantity> quantities(
            String field, @Nullable Map<String, Quantity> asked, FieldReader reader) {
        Map<String, Quantity> valid = new TreeMap<>();
        requireNonNullElse(asked, Map.<String, Quantity>of()).forEach((name, quantity) -> {
            reader.qualifiedName(field, name);
            String text = Objects.toString(quantity, "");
            if (Quantities.isValid(quantity)) {
                valid.put(name, quantity);
            } else {
                reader.refuse(field + "." + name, text, "use a quantity that is not negative, such as 250m or 1Gi");
            }
        });
        return valid;
    }

    private static ResourceRequirements requests(String cpu, String memory) {
        return new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity(cpu))
                .addToRequests("memory", new Quantity(memory))
                .build();
    }

    private static ResourceRequirements fixed(String cpu, String memory) {
        ResourceRequirements requests = requests(cpu, memory);
        return requests.edit().withLimits(requests.getRequests()).build();
    }
}
