package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.numaresources.compat.SchedulerSettings;
import java.util.List;

/** The parts that scheduler, trial and probe pods share: their placement, and Pod Security's restricted level. */
public final class RestrictedPod {
    private static final long USER = 65532;
    private static final String CONFIG_VOLUME = "config";
    private static final String CONFIG_DIRECTORY = "/etc/kubernetes";

    static final String CONFIG_FLAG = "--config=" + CONFIG_DIRECTORY + "/" + SchedulerNames.CONFIG_KEY;

    private RestrictedPod() {}

    static PodSpecBuilder spec(SchedulerSettings settings, SchedulerRenderContext renderContext) {
        // Scheduler images run as root unless told otherwise. OpenShift assigns a UID itself and rejects any other.
        Long user = renderContext.platform().openShift() ? null : USER;
        return new PodSpecBuilder()
                .withServiceAccountName(SchedulerNames.SCHEDULER)
                .withEnableServiceLinks(false)
                .withImagePullSecrets(settings.pods().pullSecrets())
                .withNodeSelector(settings.pods().nodeSelector())
                .withTolerations(settings.pods().tolerations())
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withRunAsUser(user)
                .withRunAsGroup(user)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext();
    }

    public static ContainerBuilder container(String name, String image) {
        return new ContainerBuilder()
                .withName(name)
                .withImage(image)
                .withImagePullPolicy("IfNotPresent")
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext();
    }

    /** An empty path leaves it to the image's entrypoint. */
    static List<String> command(String binary) {
        return binary.isEmpty() ? List.of() : List.of(binary);
    }

    static Volume configVolume(String configMap) {
        return new VolumeBuilder()
                .withName(CONFIG_VOLUME)
                .withNewConfigMap()
                .withName(configMap)
                .endConfigMap()
                .build();
    }

    static VolumeMount configMount() {
        return new VolumeMountBuilder()
                .withName(CONFIG_VOLUME)
                .withMountPath(CONFIG_DIRECTORY)
                .withReadOnly(true)
                .build();
    }
}
