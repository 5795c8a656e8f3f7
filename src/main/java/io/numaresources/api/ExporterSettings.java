package io.numaresources.api;

import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the operator tells an exporter.
 *
 * @param group the node group's name, published so that two exporters on one node can be noticed
 * @param refreshPeriodMillis the longest time between readings of the hardware and the kubelet's configuration;
 *     allocations are published as they change
 * @param podExcludes pods left out of the standard fields and the fingerprint; the cache still counts them
 * @param containerPlacement whether to publish each container's zone
 * @param kubeletConfigFile whether a file is mounted to stand in for the kubelet's configz endpoint
 */
public record ExporterSettings(
        String group,
        Fingerprinting fingerprinting,
        long refreshPeriodMillis,
        boolean paused,
        List<PodGlob> podExcludes,
        boolean containerPlacement,
        boolean kubeletConfigFile,
        boolean debug) {
    public static final String VARIABLE = "EXPORTER_SETTINGS";

    public enum Fingerprinting {
        Disabled,
        Enabled,
        EnabledExclusiveResources
    }

    public record PodGlob(String namespace, String name) {}

    public ExporterSettings {
        podExcludes = List.copyOf(podExcludes);
    }

    public static ExporterSettings fromJson(String json) {
        return SettingsJson.read(VARIABLE, json, ExporterSettings.class);
    }

    /** The settings that the pod's containers are given. */
    public static Stream<ExporterSettings> in(PodSpec pod) {
        return pod.getContainers().stream()
                .flatMap(container -> container.getEnv().stream())
                .filter(variable -> VARIABLE.equals(variable.getName()))
                .map(variable -> fromJson(variable.getValue()));
    }

    public String toJson() {
        return SettingsJson.write(this);
    }
}
