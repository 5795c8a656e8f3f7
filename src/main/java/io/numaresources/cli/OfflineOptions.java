package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.compat.OfflinePlatform;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.k8s.KubernetesVersion;
import io.numaresources.rollout.OfflineCheck;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin: the resource to judge, and what to assume in place of a cluster and a probe. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class OfflineOptions {

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description =
                    "YAML or JSON with a NUMAResourcesScheduler, or for check a NUMAResourcesOperator or both, up to 4 MiB; - for standard input.")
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

    ResourceFile read() {
        return new ResourceFile(file);
    }

    OperatorCheck check(NUMAResourcesOperator resource) {
        return OperatorCheck.of(
                resource,
                OfflinePlatform.of(
                        gitVersion(requireNonNullElse(kubeVersion, "1." + Platform.OLDEST_MINOR)), openShift));
    }

    OfflineCheck check(@Nullable NUMAResourcesScheduler resource, String namespace, String operatorImage) {
        if (resource == null) {
            throw new BadInputException(
                    file + ": it holds 0 objects of kind NUMAResourcesScheduler, and must hold one");
        }
        Optional<SchedulerVersion> told = Optional.ofNullable(imageVersion)
                .map(text -> SchedulerVersion.fromTag(text)
                        .orElseThrow(() -> new BadInputException(
                                "--image-version is %s; use a version such as 1.34, 0.33 or 4.16".formatted(text))));
        Optional<String> cluster = Optional.ofNullable(kubeVersion).map(OfflineOptions::gitVersion);
        return OfflineCheck.of(
                resource, new OfflineCheck.Assumptions(cluster, told, openShift, namespace, operatorImage));
    }

    private static String gitVersion(String text) {
        return KubernetesVersion.gitVersion(text)
                .orElseThrow(() -> new BadInputException(
                        "--kube-version is %s; use a Kubernetes version such as 1.33 or v1.33.4".formatted(text)));
    }
}
