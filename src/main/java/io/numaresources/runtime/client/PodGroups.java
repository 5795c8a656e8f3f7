package io.numaresources.runtime.client;

import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;

/** The API of scheduler-plugins' PodGroup, for which the client has no class. */
public final class PodGroups {
    public static final ResourceDefinitionContext DEFINITION = new ResourceDefinitionContext.Builder()
            .withGroup("scheduling.x-k8s.io")
            .withVersion("v1alpha1")
            .withKind("PodGroup")
            .withPlural("podgroups")
            .withNamespaced(true)
            .build();

    private PodGroups() {}
}
