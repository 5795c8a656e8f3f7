package io.numaresources.render.scheduler;

import static io.numaresources.render.DownwardApi.fromField;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.api.TlsProfile;
import io.numaresources.compat.ImageConfiguration;
import io.numaresources.compat.SchedulerRelease;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.render.MetricsServing;
import io.numaresources.render.StartupProbe;
import io.numaresources.render.WorkloadPartitioning;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pod template of kube-scheduler with the extender beside it. */
final class SchedulerPod {
    private static final int SECURE_PORT = 10259;
    /** kube-scheduler is ready by then in all but large clusters. Each earlier probe would be a Warning. */
    private static final int SCHEDULER_START_SECONDS = 5;

    private static final String DUMP_VOLUME = "pfpstatus";

    private SchedulerPod() {}

    static PodTemplateSpec live(RevisionInputs candidate) {
        Map<String, String> labels =
                Map.of(SchedulerNames.APP, SchedulerNames.SCHEDULER, SchedulerNames.REVISION_LABEL, Revision.OWN_NAME);
        Map<String, String> annotations = new TreeMap<>(Map.of(
                "configmap.hash",
                Revision.OWN_NAME,
                "kubectl.kubernetes.io/default-container",
                SchedulerNames.SCHEDULER));
        annotations.putAll(
                WorkloadPartitioning.annotations(candidate.renderContext().platform()));
        return new PodTemplateSpecBuilder()
                .withNewMetadata()
                .withLabels(new TreeMap<>(labels))
                .withAnnotations(annotations)
                .endMetadata()
                .withSpec(spec(candidate, Revision.configMapName(Revision.OWN_NAME), SchedulerNames.LEASE)
                        .withAffinity(spreading(new TreeMap<>(labels)))
                        .build())
                .build();
    }

    /**
     * The pod under the trial's name. It must become ready once, so its readiness probes run only until then: while it is
     * being stopped they would fail, with a Warning.
     */
    static PodSpecBuilder trial(RevisionInputs candidate, String configMap) {
        PodSpec pod = spec(candidate, configMap, SchedulerSettings.TRIAL_NAME).build();
        for (Container container : pod.getContainers()) {
            Probe once = requireNonNullElse(container.getStartupProbe(), container.getReadinessProbe());
            container.setStartupProbe(once.edit()
                    .withFailureThreshold(StartupProbe.NEVER_GIVES_UP)
                    .build());
            container.setReadinessProbe(null);
        }
        return pod.edit().withRestartPolicy("OnFailure");
    }

    private static PodSpecBuilder spec(RevisionInputs candidate, String configMap, String lease) {
        SchedulerSettings.Pods pods = candidate.settings().pods();
        ContainerBuilder scheduler = scheduler(candidate)
                .withResources(pods.schedulerResources())
                .addNewPort()
                .withName("https")
                .withContainerPort(SECURE_PORT)
                .endPort();
        boolean readyz = candidate.fit().capabilities().has(SchedulerRelease.Trait.readyz);
        scheduler
                .withReadinessProbe(readiness(readyz ? "/readyz" : "/healthz", SECURE_PORT, "HTTPS")
                        .edit()
                        .withInitialDelaySeconds(SCHEDULER_START_SECONDS)
                        .build())
                .withLivenessProbe(liveness(readyz ? "/livez" : "/healthz", SECURE_PORT, "HTTPS"));

        PodSpecBuilder spec = RestrictedPod.spec(candidate.settings(), candidate.renderContext())
                // The extender stops kube-scheduler when it must give up the lease or list again.
                .withShareProcessNamespace(true)
                .withPriorityClassName(pods.priorityClass().isEmpty() ? null : pods.priorityClass())
                .withVolumes(RestrictedPod.configVolume(configMap), MetricsServing.volume());
        String dump = candidate.fit().variables().get(ImageConfiguration.STATUS_DUMP_VARIABLE);
        if (dump != null) {
            scheduler
                    .addNewVolumeMount()
                    .withName(DUMP_VOLUME)
                    .withMountPath(dump)
                    .endVolumeMount();
            spec.addNewVolume()
                    .withName(DUMP_VOLUME)
                    .withNewEmptyDir()
                    .withMedium("Memory")
                    .withSizeLimit(new Quantity("64Mi"))
                    .endEmptyDir()
                    .endVolume();
        }
        return spec.withContainers(scheduler.build(), extender(candidate, lease));
    }

    /** The command line and variables, which the probe tries too. */
    static ContainerBuilder scheduler(RevisionInputs candidate) {
        return RestrictedPod.container(
                        SchedulerNames.SCHEDULER, candidate.image().reference())
                .withCommand(RestrictedPod.command(candidate.image().binary()))
                .withArgs(
                        RestrictedPod.CONFIG_FLAG,
                        // The lookup would need a permission in kube-system, and serves only client certificates.
                        "--authentication-skip-lookup=true",
                        "-v=" + candidate.settings().verbosity())
                .addAllToArgs(candidate.fit().flags())
                .addAllToArgs(tlsFlags(candidate.renderContext().platform().tlsProfile()))
                .withEnv(candidate.fit().variables().entrySet().stream()
                        .map(variable -> new EnvVar(variable.getKey(), variable.getValue(), null))
                        .toList())
                .withVolumeMounts(RestrictedPod.configMount());
    }

    private static List<String> tlsFlags(@Nullable TlsProfile profile) {
        if (profile == null) {
            return List.of();
        }
        String version = "--tls-min-version=" + profile.minVersion();
        // Go has no choice of suites for TLS 1.3.
        return profile.suitesBeforeTls13().isEmpty()
                ? List.of(version)
                : List.of(version, "--tls-cipher-suites=" + String.join(",", profile.suitesBeforeTls13()));
    }

    private static Container extender(RevisionInputs candidate, String lease) {
        SchedulerSettings settings = candidate.settings();
        List<ExtenderSettings.Profile> profiles = candidate.profilesUnder(lease);
        var extenderSettings = new ExtenderSettings(
                profiles.getFirst().schedulerName(),
                lease,
                settings.strategy(),
                settings.weights(),
                profiles.subList(1, profiles.size()),
                settings.requireRestartSafety(),
                candidate.preemption(),
                candidate.wakesByAnnotation(),
                settings.verbosity() > 2);
        return RestrictedPod.container(
                        Names.EXTENDER_CONTAINER, candidate.renderContext().operatorImage())
                .withArgs("@/app/launcher/extender")
                .withEnv(
                        fromField(Names.NAMESPACE_VARIABLE, "metadata.namespace"),
                        fromField(Names.POD_NAME_VARIABLE, "metadata.name"),
                        new EnvVar(Names.SCHEDULER_ARGUMENT_VARIABLE, RestrictedPod.CONFIG_FLAG, null),
                        new EnvVar(ExtenderSettings.VARIABLE, extenderSettings.toJson(), null))
                .addAllToEnv(MetricsServing.variables(candidate.renderContext().platform()))
                .withResources(settings.pods().extenderResources())
                .withVolumeMounts(MetricsServing.mount())
                .addNewPort()
                .withName("metrics")
                .withContainerPort(Names.METRICS_PORT)
                .endPort()
                .withStartupProbe(StartupProbe.awaitingReadiness())
                .withReadinessProbe(readiness("/readyz", Names.HEALTH_PORT, "HTTP"))
                .withLivenessProbe(liveness("/healthz", Names.HEALTH_PORT, "HTTP"))
                .build();
    }

    private static Probe readiness(String path, int port, String scheme) {
        return get(path, port, scheme)
                .withPeriodSeconds(1)
                .withFailureThreshold(3)
                .build();
    }

    private static Probe liveness(String path, int port, String scheme) {
        return get(path, port, scheme)
                .withInitialDelaySeconds(60)
                .withPeriodSeconds(10)
                .withFailureThreshold(6)
                .build();
    }

    private static ProbeBuilder get(String path, int port, String scheme) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(path)
                .withPort(new IntOrString(port))
                .withScheme(scheme)
                .endHttpGet()
                .withTimeoutSeconds(3);
    }

    /** Only preferences: with a requirement, the surge pod of a rollout would have nowhere to go. */
    private static Affinity spreading(Map<String, String> sameRevision) {
        return new AffinityBuilder()
                .withNewNodeAffinity()
                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                .withWeight(1)
                .withNewPreference()
                .addNewMatchExpression()
                .withKey("node-role.kubernetes.io/control-plane")
                .withOperator("Exists")
                .endMatchExpression()
                .endPreference()
                .endPreferredDuringSchedulingIgnoredDuringExecution()
                .endNodeAffinity()
                .withNewPodAntiAffinity()
                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                .withWeight(100)
                .withNewPodAffinityTerm()
                .withTopologyKey("kubernetes.io/hostname")
                .withLabelSelector(new LabelSelector(List.of(), sameRevision))
                .endPodAffinityTerm()
                .endPreferredDuringSchedulingIgnoredDuringExecution()
                // An exporter marks a node of a NUMA pool, whose CPUs are for workloads.
                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                .withWeight(25)
                .withNewPodAffinityTerm()
                .withTopologyKey("kubernetes.io/hostname")
                .withLabelSelector(
                        new LabelSelector(List.of(), Map.of(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE)))
                .endPodAffinityTerm()
                .endPreferredDuringSchedulingIgnoredDuringExecution()
                .endPodAntiAffinity()
                .build();
    }
}
