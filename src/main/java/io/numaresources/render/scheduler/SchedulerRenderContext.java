package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.numaresources.api.Platform;

/** The inputs of a scheduler's rendering beside the spec: where it is to run, and with which extender. */
public record SchedulerRenderContext(String namespace, String operatorImage, Platform platform) {
    ObjectMeta metadata(String name, String app) {
        return new ObjectMetaBuilder()
                .withNamespace(namespace)
                .withName(name)
                .addToLabels(SchedulerNames.APP, app)
                .build();
    }

    ObjectMeta metadata(String name) {
        return metadata(name, SchedulerNames.SCHEDULER);
    }

    ConfigMap configMap(String name, String app, String config) {
        return new ConfigMapBuilder()
                .withMetadata(metadata(name, app))
                .addToData(SchedulerNames.CONFIG_KEY, config)
                .build();
    }

    Lease lease(String name, String app) {
        return new LeaseBuilder().withMetadata(metadata(name, app)).build();
    }
}
