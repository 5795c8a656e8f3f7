package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.compat.SchedulerVersion;
import io.numaresources.rollout.Forecast;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin: the resource to judge, and what to assume in place of a cluster and a probe. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class OfflineOptions {
    private static final Pattern KUBERNETES = Pattern.compile("v?(1\\.\\d{1,3})(\\.\\d+(?:[-+][\\w.+-]*)?)?");

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "YAML or JSON with one NUMAResourcesScheduler, up to 4 MiB; - for standard input.")
    private String file;

    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description =
                    "The cluster's Kubernetes version, such as 1.33 or v1.33.4-eks-e386d34, or the one that it emulates. Defaults to the one that the image is built on, or 1.29 if that is older.")
    private @Nullable String kubeVersion;

    @Option(
            names = "--image-version",
            paramLabel = "VERSION",
            description =
                    "What the image holds, if its name does not tell: 1.N for kube-scheduler, 0.N for scheduler-plugins, 4.N for OpenShift.")
    private @Nullable String imageVersion;

    @Option(names = "--openshift", description = "The cluster is OpenShift.")
    private boolean openShift;

    Forecast forecast(String namespace, String operatorImage) {
        Optional<SchedulerVersion> told = Optional.ofNullable(imageVersion)
                .map(text -> SchedulerVersion.fromTag(text)
                        .orElseThrow(() -> new BadInput(
                                "--image-version is %s; use a version such as 1.34, 0.33 or 4.16".formatted(text))));
        Optional<String> cluster = Optional.ofNullable(kubeVersion).map(OfflineOptions::gitVersion);
        return Forecast.of(
                SchedulerFile.read(file), new Forecast.Assumptions(cluster, told, openShift, namespace, operatorImage));
    }

    private static String gitVersion(String text) {
        Matcher version = KUBERNETES.matcher(text);
        if (!version.matches()) {
            throw new BadInput(
                    "--kube-version is %s; use a Kubernetes version such as 1.33 or v1.33.4".formatted(text));
        }
        return "v" + version.group(1) + requireNonNullElse(version.group(2), ".0");
    }
}
