package io.numaresources.render.exporter;

import static io.numaresources.render.DownwardApi.fromField;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.SELinuxOptions;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetBuilder;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.Names;
import io.numaresources.api.ObjectName;
import io.numaresources.k8s.KubernetesVersion;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.render.MetricsServing;
import io.numaresources.render.StartupProbe;
import io.numaresources.render.WorkloadPartitioning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DaemonSet of one node group. */
public record ExporterDaemonSet(
        ResolvedNodeGroup group, String image, NUMAResourcesOperatorSpec spec, ExporterRenderContext renderContext) {
    /** OpenShift's operator uses this selector for every group, so its DaemonSets can be taken over in place. */
    public static final Map<String, String> LABELS = Map.of(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE);

    static final NodeLabelSelector LINUX = NodeLabelSelector.of(Map.of("kubernetes.io/os", "linux"));
    private static final int FIRST_MINOR_WITH_CONFIGZ = 33;
    private static final String OPENSHIFT_KUBELET_CONFIG = "/etc/kubernetes/kubelet.conf";

    private record HostPath(String name, String path, String type, String mountPath) {
        Volume volume() {
            return new VolumeBuilder()
                    .withName(name)
                    .withNewHostPath(path, type)
                    .build();
        }

        VolumeMount mount() {
            return new VolumeMountBuilder()
                    .withName(name)
                    .withMountPath(mountPath)
                    .withReadOnly(true)
                    .build();
        }
    }

    public DaemonSet render() {
        return new DaemonSetBuilder()
                .withNewMetadataLike(renderContext.named(group.daemonSetName()))
                .withLabels(LABELS)
                .endMetadata()
                .withNewSpec()
                .withNewSelector()
                .withMatchLabels(LABELS)
                .endSelector()
                .withUpdateStrategy(ExporterUpdates.SURGE)
                .withNewTemplate()
                .withNewMetadata()
                .withLabels(LABELS)
                .withAnnotations(
                        renderContext.platform().openShift()
                                ? Map.of("openshift.io/required-scc", ExporterPermissions.CONSTRAINTS)
                                : Map.of())
                .addToAnnotations(WorkloadPartitioning.annotations(renderContext.platform()))
                .endMetadata()
                .withNewSpec()
                .withServiceAccountName(ExporterPermissions.ACCOUNT)
                .withPriorityClassName("system-node-critical")
                .withEnableServiceLinks(false)
                .withImagePullSecrets(requireNonNullElse(spec.imagePullSecrets(), List.of()))
                .addToNodeSelector(group.membership().nodes().labels())
                .addToNodeSelector(LINUX.labels())
                .withAffinity(affinity())
                .withTolerations(group.settings().tolerations())
                .withContainers(container())
                .withVolumes(hostPaths().stream().map(HostPath::volume).toList())
                .addToVolumes(MetricsServing.volume())
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
    }

    private Container container() {
        return new ContainerBuilder()
                .withName(Names.EXPORTER_CONTAINER)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                .withArgs("@/app/launcher/exporter")
                .withEnv(
                        fromField(Names.NAMESPACE_VARIABLE, "metadata.namespace"),
                        fromField(Names.NODE_NAME_VARIABLE, "spec.nodeName"),
                        new EnvVar(ExporterSettings.VARIABLE, settings().toJson(), null))
                .addAllToEnv(MetricsServing.variables(renderContext.platform()))
                .addNewPort()
                .withName("health")
                .withContainerPort(Names.HEALTH_PORT)
                .endPort()
                .addNewPort()
                .withName("metrics")
                .withContainerPort(Names.METRICS_PORT)
                .endPort()
                .withStartupProbe(StartupProbe.awaitingReadiness())
                // Often, because the scheduler uses a node only while its exporter is ready.
                .withReadinessProbe(probe("/readyz").withPeriodSeconds(1).build())
                .withLivenessProbe(probe("/healthz").withPeriodSeconds(30).build())
                .withResources(group.settings().resources())
                .withVolumeMounts(hostPaths().stream().map(HostPath::mount).toList())
                .addToVolumeMounts(MetricsServing.mount())
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withNewSecurityContext()
                // The kubelet's socket belongs to root.
                .withRunAsUser(0L)
                .withRunAsGroup(0L)
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .withNewSeccompProfile()
                .withType("RuntimeDefault")
                .endSeccompProfile()
                .withSeLinuxOptions(
                        renderContext.platform().openShift()
                                ? new SELinuxOptions("s0", null, ExporterPermissions.SELINUX_TYPE, null)
                                : group.settings().seLinuxOptions())
                .endSecurityContext()
                .build();
    }

    private ExporterSettings settings() {
        List<ObjectName> excludes = requireNonNullElse(spec.podExcludes(), List.of());
        return new ExporterSettings(
                group.name(),
                group.settings().fingerprinting(),
                group.settings().refreshPeriod().toMillis(),
                group.settings().paused(),
                excludes.stream()
                        .map(glob -> new ExporterSettings.PodGlob(
                                requireNonNullElse(glob.namespace(), ""), requireNonNullElse(glob.name(), "")))
                        .toList(),
                group.settings().containerPlacement(),
                kubeletConfigFile().isPresent(),
                List.of("Debug", "Trace", "TraceAll").contains(requireNonNullElse(spec.logLevel(), "")));
    }

    private List<HostPath> hostPaths() {
        List<HostPath> paths = new ArrayList<>();
        // The directory, since a restarted kubelet makes a new socket.
        paths.add(new HostPath(
                "pod-resources",
                group.settings().kubeletRootDir() + "/pod-resources",
                "Directory",
                Names.EXPORTER_POD_RESOURCES_MOUNT));
        paths.add(new HostPath("sysfs", "/sys/devices/system", "Directory", Names.EXPORTER_SYSFS_MOUNT));
        kubeletConfigFile()
                .ifPresent(file ->
                        paths.add(new HostPath("kubelet-config", file, "File", Names.EXPORTER_KUBELET_CONFIG_MOUNT)));
        return paths;
    }

    /** Never guessed elsewhere: under kubeadm, OpenShift's path holds the kubelet's credentials. */
    private Optional<String> kubeletConfigFile() {
        return Optional.ofNullable(group.settings().kubeletConfigFile())
                .or(() -> renderContext.platform().openShift() && anyKubeletLacksConfigz()
                        ? Optional.of(OPENSHIFT_KUBELET_CONFIG)
                        : Optional.empty());
    }

    private boolean anyKubeletLacksConfigz() {
        return renderContext.platform().minor() < FIRST_MINOR_WITH_CONFIGZ
                || group.nodes().stream()
                        .map(NodeSummary::kubeletVersion)
                        .map(KubernetesVersion::minorOf)
                        .anyMatch(minor -> minor > 0 && minor < FIRST_MINOR_WITH_CONFIGZ);
    }

    private @Nullable Affinity affinity() {
        List<List<NodeSelectorRequirement>> terms =
                List.of(group.membership().nodes().expressions());
        for (NodeLabelSelector other : group.yieldsTo()) {
            terms = terms.stream()
                    .flatMap(term -> other.waysOut().stream()
                            .map(way ->
                                    Stream.concat(term.stream(), Stream.of(way)).toList()))
                    .toList();
        }
        if (terms.getFirst().isEmpty()) {
            return null;
        }
        return new AffinityBuilder()
                .withNewNodeAffinity()
                .withNewRequiredDuringSchedulingIgnoredDuringExecution()
                .withNodeSelectorTerms(terms.stream()
                        .map(term -> new NodeSelectorTerm(term, List.of()))
                        .toList())
                .endRequiredDuringSchedulingIgnoredDuringExecution()
                .endNodeAffinity()
                .build();
    }

    private static ProbeBuilder probe(String path) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(path)
                .withNewPort("health")
                .endHttpGet()
                .withTimeoutSeconds(3)
                .withFailureThreshold(5);
    }
}
