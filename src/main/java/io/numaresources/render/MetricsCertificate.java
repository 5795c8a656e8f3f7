package io.numaresources.render;

import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.numaresources.api.Names;

/** The volume of the optional Secret with the metrics' serving certificate. */
public final class MetricsCertificate {
    private static final String VOLUME = "metrics-tls";

    private MetricsCertificate() {}

    public static Volume volume() {
        return new VolumeBuilder()
                .withName(VOLUME)
                .withNewSecret()
                .withSecretName(Names.METRICS_CERTIFICATE_SECRET)
                .withOptional(true)
                .endSecret()
                .build();
    }

    public static VolumeMount mount() {
        return new VolumeMountBuilder()
                .withName(VOLUME)
                .withMountPath(Names.METRICS_CERTIFICATE_MOUNT)
                .withReadOnly(true)
                .build();
    }
}
