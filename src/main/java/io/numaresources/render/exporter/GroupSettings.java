package io.numaresources.render.exporter;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SELinuxOptions;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.numaresources.api.Defaults;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.NodeGroup;
import io.numaresources.api.NodeGroupConfig;
import io.numaresources.k8s.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A group's settings, checked and with defaults filled in.
 *
 * @param config as status shows it
 */
public record GroupSettings(
        NodeGroupConfig config,
        Fingerprinting fingerprinting,
        Duration refreshPeriod,
        boolean paused,
        boolean containerPlacement,
        List<Toleration> tolerations,
        String kubeletRootDir,
        @Nullable String kubeletConfigFile,
        ResourceRequirements resources,
        @Nullable SELinuxOptions seLinuxOptions) {

    /** Without a period, hardware and configuration are still read now and then. */
    private static final Duration WITHOUT_PERIOD = Duration.ofMinutes(10);

    /** Pods that tolerate a node's taint need its report as much as any others. */
    private static final List<Toleration> EVERY_TAINT =
            List.of(new TolerationBuilder().withOperator("Exists").build());

    private static final Duration MIN_PERIOD = Duration.ofSeconds(1);
    private static final Pattern PARENT_DIRECTORY = Pattern.compile("/\\.\\.(/|$)");

    /** What is returned after an error is not to be used. */
    static GroupSettings of(NodeGroup group, NUMAResourcesOperatorSpec spec, Consumer<String> error) {
        NodeGroupConfig asked =
                requireNonNullElse(group.config(), new NodeGroupConfig(null, null, null, null, null, null));
        String fingerprinting = choice(
                "podsFingerprinting",
                asked.podsFingerprinting(),
                error,
                Defaults.PODS_FINGERPRINTING,
                "Enabled",
                "Disabled");
        String mode = choice(
                "infoRefreshMode",
                asked.infoRefreshMode(),
                error,
                Defaults.INFO_REFRESH_MODE,
                "Events",
                "PeriodicAndEvents");
        String pause =
                choice("infoRefreshPause", asked.infoRefreshPause(), error, Defaults.INFO_REFRESH_PAUSE, "Enabled");
        String placement = choice("numaPlacement", asked.numaPlacement(), error, Defaults.NUMA_PLACEMENT, "none");
        String periodText = requireNonNullElse(asked.infoRefreshPeriod(), Defaults.INFO_REFRESH_PERIOD);
        Duration period = period(periodText, error);
        return new GroupSettings(
                new NodeGroupConfig(fingerprinting, mode, periodText, pause, placement, asked.tolerations()),
                Fingerprinting.valueOf(fingerprinting),
                mode.equals("Events") ? WITHOUT_PERIOD : period,
                pause.equals("Enabled"),
                placement.equals("container"),
                requireNonNullElse(asked.tolerations(), EVERY_TAINT),
                hostPath("kubeletRootDir", group.kubeletRootDir(), spec.kubeletRootDir(), error)
                        .orElse(Defaults.KUBELET_ROOT_DIR),
                hostPath("kubeletConfigFile", group.kubeletConfigFile(), spec.kubeletConfigFile(), error)
                        .orElse(null),
                Optional.ofNullable(group.resources())
                        .or(() -> Optional.ofNullable(spec.resources()))
                        .orElseGet(GroupSettings::defaultResources),
                group.seLinuxOptions() != null ? group.seLinuxOptions() : spec.seLinuxOptions());
    }

    /** The first value is the default. */
    private static String choice(String field, @Nullable String value, Consumer<String> error, String... values) {
        if (value != null && !List.of(values).contains(value)) {
            error.accept("has config.%s \"%s\". Use one of %s.".formatted(field, value, String.join(", ", values)));
            return values[0];
        }
        return requireNonNullElse(value, values[0]);
    }

    private static Duration period(String text, Consumer<String> error) {
        Optional<Duration> period = GoDuration.parse(text).filter(duration -> !duration.isNegative());
        if (period.isEmpty()) {
            error.accept(
                    "has config.infoRefreshPeriod \"%s\". Use a duration such as 10s or 1m30s, or 0.".formatted(text));
        }
        return period.filter(Duration::isPositive)
                .map(duration -> duration.compareTo(MIN_PERIOD) < 0 ? MIN_PERIOD : duration)
                .orElse(WITHOUT_PERIOD);
    }

    private static Optional<String> hostPath(
            String field, @Nullable String own, @Nullable String shared, Consumer<String> error) {
        Optional<String> path = Optional.ofNullable(own != null ? own : shared).filter(text -> !text.isEmpty());
        path.filter(text ->
                        !text.startsWith("/") || PARENT_DIRECTORY.matcher(text).find())
                .ifPresent(text -> error.accept(
                        "gets the %s \"%s\". Use an absolute path with no \"..\".".formatted(field, text)));
        return path.map(text -> text.endsWith("/") ? text.substring(0, text.length() - 1) : text);
    }

    private static ResourceRequirements defaultResources() {
        return new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity(Defaults.EXPORTER_CPU))
                .addToRequests("memory", new Quantity(Defaults.EXPORTER_MEMORY))
                .addToLimits("memory", new Quantity(Defaults.EXPORTER_MEMORY_LIMIT))
                .build();
    }
}
