package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Map;
import java.util.Optional;

/**
 * The dependent resource for a Deployment or a DaemonSet. One that differs is replaced, since an apply would keep what a
 * person or an earlier operator added, such as another container or a node selector that matches nothing.
 */
final class WorkloadDependent<R extends HasMetadata, P extends HasMetadata> extends RenderedDependent<R, P> {
    private static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";

    WorkloadDependent(R desired, InformerEventSource<R, P> source) {
        super(desired, source);
    }

    /** From the server, as a replacement needs the latest resourceVersion and a workload's status changes often. */
    @Override
    public Optional<R> getSecondaryResource(P primary, Context<P> context) {
        return Optional.ofNullable(
                context.getClient().resource(desired(primary, context)).get());
    }

    /** Only the server knows its defaults, so a dry run tells whether replacing would change anything. */
    @Override
    public Result<R> match(R actual, R desired, P primary, Context<P> context) {
        R replaced = context.getClient()
                .resource(replacement(actual, desired, context))
                .dryRun()
                .update();
        return Result.computed(OwnedObjects.version(replaced).equals(OwnedObjects.version(actual)), desired);
    }

    @Override
    public R update(R actual, R desired, P primary, Context<P> context) {
        return context.resourceOperations()
                .update(replacement(actual, desired, context), eventSource().orElseThrow());
    }

    /** Other people's labels, annotations and finalizers stay, and so does the mark of {@code kubectl rollout restart}. */
    private R replacement(R actual, R desired, Context<P> context) {
        R replacement = context.getClient().getKubernetesSerialization().clone(desired);
        ObjectMeta metadata = replacement.getMetadata();
        metadata.setResourceVersion(actual.getMetadata().getResourceVersion());
        metadata.setFinalizers(actual.getMetadata().getFinalizers());
        actual.getMetadata().getLabels().forEach(metadata.getLabels()::putIfAbsent);
        actual.getMetadata().getAnnotations().forEach(metadata.getAnnotations()::putIfAbsent);
        String restart = podAnnotations(actual).get(RESTARTED_AT);
        if (restart != null) {
            podAnnotations(replacement).put(RESTARTED_AT, restart);
        }
        return replacement;
    }

    private static Map<String, String> podAnnotations(HasMetadata workload) {
        PodTemplateSpec template = workload instanceof DaemonSet daemons
                ? daemons.getSpec().getTemplate()
                : ((Deployment) workload).getSpec().getTemplate();
        return template.getMetadata().getAnnotations();
    }
}
