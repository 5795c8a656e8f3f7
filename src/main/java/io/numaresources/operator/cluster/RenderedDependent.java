package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResourceConfig;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Optional;

/** The SDK's dependent resource for one rendered object, which it keeps in step by server-side apply. */
sealed class RenderedDependent<R extends HasMetadata, P extends HasMetadata>
        extends CRUDKubernetesDependentResource<R, P> permits WorkloadDependent {
    private final R desired;
    private final InformerEventSource<R, P> source;

    RenderedDependent(R desired, InformerEventSource<R, P> source) {
        super(
                source.resourceType(),
                desired.getKind() + "/" + desired.getMetadata().getName());
        this.desired = desired;
        this.source = source;
        setEventSource(source);
        // An object that is not in the cache may still exist, without our label. Applying takes it over.
        configureWith(new KubernetesDependentResourceConfig<>(true, false, null));
    }

    @Override
    protected R desired(P primary, Context<P> context) {
        return desired;
    }

    @Override
    public Optional<R> getSecondaryResource(P primary, Context<P> context) {
        return source.get(ResourceID.fromResource(desired));
    }

    /** The object already has its owner reference, which unlike the SDK's names the owner as its controller. */
    @Override
    protected void addReferenceHandlingMetadata(R object, P primary) {}
}
