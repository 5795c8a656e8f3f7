package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.ImageConfiguration;
import io.numaresources.compat.SchedulerReleases;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.render.WorkloadPartitioning;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The short-lived Jobs that an image goes through before it is rolled out. */
public final class PreflightJobs {
    /**
     * Where a scheduler may be, by the name of the container that tries it. Images have no shell to search with. The
     * empty path, last, is the image's entrypoint.
     */
    private static final Map<String, String> BINARIES = binaries();

    /** Only for when the operator is away: it judges and deletes a Job well before. */
    private static final Duration GRACE = Duration.ofMinutes(2);

    private static final int RESTARTS_ALLOWED = 100;

    private PreflightJobs() {}

    /**
     * Asks the image for its version. A path with no program fails the Job with Warnings, so the likely one is tried alone
     * until {@code known} lacks it.
     */
    public static List<HasMetadata> identify(
            String name, SchedulerImage known, SchedulerSettings settings, SchedulerRenderContext renderContext) {
        String likely = SchedulerReleases.likelyBinary(settings);
        List<Container> containers = BINARIES.entrySet().stream()
                .filter(binary ->
                        known.lacks().contains(likely) || binary.getValue().equals(likely))
                .map(binary -> RestrictedPod.container(
                                binary.getKey(), settings.image().toString())
                        .withCommand(RestrictedPod.command(binary.getValue()))
                        .withArgs("--version=raw")
                        .withResources(probeResources())
                        .build())
                .toList();
        return List.of(job(
                name,
                SchedulerNames.PROBE,
                offline(settings, renderContext).withContainers(containers),
                settings,
                renderContext));
    }

    /** Has the image read the rendered flags and configuration and construct its plugins, with no API server. */
    public static List<HasMetadata> probe(String name, RevisionInputs candidate) {
        PodSpecBuilder pod = offline(candidate.settings(), candidate.renderContext())
                .withVolumes(RestrictedPod.configVolume(name))
                .withContainers(SchedulerPod.scheduler(candidate)
                        .removeMatchingFromEnv(
                                variable -> variable.getName().equals(ImageConfiguration.STATUS_DUMP_VARIABLE))
                        .addToArgs("--secure-port=0", "--master=https://127.0.0.1:1", "--write-config-to=/dev/stdout")
                        .withResources(probeResources())
                        .build());
        return List.of(
                candidate.renderContext().configMap(name, SchedulerNames.PROBE, SchedulerConfig.probe(candidate)),
                job(name, SchedulerNames.PROBE, pod, candidate.settings(), candidate.renderContext()));
    }

    /** Runs the real pod under a private scheduler name and lease, which it takes only once its caches have synced. */
    public static List<HasMetadata> trial(String name, RevisionInputs candidate) {
        PodSpecBuilder pod = SchedulerPod.trial(candidate, name);
        return List.of(
                candidate.renderContext().lease(SchedulerSettings.TRIAL_NAME, SchedulerNames.TRIAL),
                candidate.renderContext().configMap(name, SchedulerNames.TRIAL, SchedulerConfig.trial(candidate)),
                job(name, SchedulerNames.TRIAL, pod, candidate.settings(), candidate.renderContext()));
    }

    /** The ServiceAccount lends its pull secrets and nothing else. */
    private static PodSpecBuilder offline(SchedulerSettings settings, SchedulerRenderContext renderContext) {
        return RestrictedPod.spec(settings, renderContext)
                .withAutomountServiceAccountToken(false)
                .withRestartPolicy("Never");
    }

    private static ResourceRequirements probeResources() {
        return new ResourceRequirementsBuilder()
                .addToRequests("cpu", new Quantity("10m"))
                .addToRequests("memory", new Quantity("32Mi"))
                .addToLimits("cpu", new Quantity("1"))
                .addToLimits("memory", new Quantity("512Mi"))
                .build();
    }

    private static Job job(
            String name,
            String app,
            PodSpecBuilder pod,
            SchedulerSettings settings,
            SchedulerRenderContext renderContext) {
        long lifetime = settings.rolloutDeadline()
                .plus(settings.probeDeadline())
                .plus(GRACE)
                .toSeconds();
        return new JobBuilder()
                .withMetadata(renderContext.metadata(name, app))
                .withNewSpec()
                .withBackoffLimit(pod.getRestartPolicy().equals("Never") ? 0 : RESTARTS_ALLOWED)
                .withActiveDeadlineSeconds(lifetime)
                .withTtlSecondsAfterFinished((int) lifetime)
                .withNewTemplate()
                .withNewMetadata()
                .addToLabels(SchedulerNames.APP, app)
                .addToLabels(SchedulerNames.JOB_LABEL, name)
                .withAnnotations(WorkloadPartitioning.annotations(renderContext.platform()))
                .endMetadata()
                .withSpec(pod.withTerminationGracePeriodSeconds(1L).build())
                .endTemplate()
                .endSpec()
                .build();
    }

    private static Map<String, String> binaries() {
        Map<String, String> binaries = new LinkedHashMap<>();
        SchedulerReleases.all()
                .forEach(release -> binaries.put(release.binary().substring(1).replace('/', '-'), release.binary()));
        binaries.put("entrypoint", "");
        return Collections.unmodifiableMap(binaries);
    }
}
