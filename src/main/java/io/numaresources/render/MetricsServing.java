package io.numaresources.render;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import io.numaresources.api.TlsProfile;
import java.util.List;
import java.util.stream.Stream;

/** What a container needs to serve its metrics: the optional Secret with the certificate, and the cluster's TLS profile. */
public final class MetricsServing {
    private static final String VOLUME = "metrics-tls";

    private MetricsServing() {}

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

    public static List<EnvVar> variables(Platform platform) {
        return Stream.ofNullable(platform.tlsProfile())
                .map(profile -> new EnvVar(TlsProfile.VARIABLE, profile.toJson(), null))
                .toList();
    }
}
