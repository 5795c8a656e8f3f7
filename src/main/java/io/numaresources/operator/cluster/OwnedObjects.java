package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.FieldSelector;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.javaoperatorsdk.operator.processing.GroupVersionKind;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The objects that one reconciler owns: an informer for each kind, and a dependent resource for each object. */
public final class OwnedObjects<P extends HasMetadata> {
    public static final String OPERATOR = "numaresources-operator";
    private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

    /** The label selector of all that {@link #apply} makes. Removing the label counts as deleting the object. */
    public static final String MANAGED = MANAGED_BY + "=" + OPERATOR;

    /** The fields that the server will not let us change, or merge with those of an earlier operator's object. */
    private static final Pattern NEED_A_NEW_OBJECT = Pattern.compile("spec\\.selector|roleRef|data|spec\\.ports.*");

    private static final Logger LOG = LoggerFactory.getLogger(OwnedObjects.class);

    /** A rendered object, and the version of the live one that was found to match it. */
    private record Match(HasMetadata rendered, List<Object> version) {}

    private final String namespace;
    private final String primaryName;
    private final Runnable onWrite;
    private final Map<String, InformerEventSource<?, P>> informers = new ConcurrentHashMap<>();
    private final Map<String, String> followedVersions = new HashMap<>();
    private final Map<String, Match> matches = new ConcurrentHashMap<>();

    /** The SDK hides the event of our own write, and may hide an earlier one with it. So {@code onWrite} must ask for another pass. */
    public OwnedObjects(String namespace, String primaryName, Runnable onWrite) {
        this.namespace = namespace;
        this.primaryName = primaryName;
        this.onWrite = onWrite;
    }

    /** Makes the informer of a kind, in our namespace if the kind has namespaces. */
    public <R extends HasMetadata> InformerEventSource<R, P> watch(
            EventSourceContext<P> context,
            Class<R> kind,
            UnaryOperator<InformerEventSourceConfiguration.Builder<R>> filter) {
        var configuration = InformerEventSourceConfiguration.from(kind, context.getPrimaryResourceClass());
        return informer(
                context,
                HasMetadata.getKind(kind),
                Namespaced.class.isAssignableFrom(kind),
                filter.apply(configuration));
    }

    /** The same for a kind that has no class. */
    public InformerEventSource<GenericKubernetesResource, P> watch(
            EventSourceContext<P> context,
            GroupVersionKind kind,
            boolean namespaced,
            UnaryOperator<InformerEventSourceConfiguration.Builder<GenericKubernetesResource>> filter) {
        var configuration = InformerEventSourceConfiguration.from(kind, context.getPrimaryResourceClass());
        return informer(context, kind.getKind(), namespaced, filter.apply(configuration));
    }

    /** Runs the informer of an optional kind for as long as the server has a version of it. */
    public synchronized void follow(
            Context<P> pass, String kind, Optional<String> apiVersion, Supplier<EventSource<?, P>> informer) {
        if (!apiVersion.equals(Optional.ofNullable(followedVersions.get(kind)))) {
            // One that failed to start is still registered.
            pass.eventSourceRetriever().dynamicallyDeRegisterEventSource(kind);
            followedVersions.remove(kind);
            if (apiVersion.isPresent()) {
                pass.eventSourceRetriever().dynamicallyRegisterEventSource(informer.get());
                followedVersions.put(kind, apiVersion.get());
            }
        }
    }

    public static <R extends HasMetadata> UnaryOperator<InformerEventSourceConfiguration.Builder<R>> named(
            String name) {
        return filter -> filter.withFieldSelector(new FieldSelector(new FieldSelector.Field("metadata.name", name)));
    }

    public static <R extends HasMetadata> UnaryOperator<InformerEventSourceConfiguration.Builder<R>> labelled(
            String selector) {
        return filter -> filter.withLabelSelector(selector);
    }

    private <R extends HasMetadata> InformerEventSource<R, P> informer(
            EventSourceContext<P> context,
            String kind,
            boolean namespaced,
            InformerEventSourceConfiguration.Builder<R> configuration) {
        configuration
                .withName(kind)
                .withSecondaryToPrimaryMapper(_ -> Set.of(new ResourceID(primaryName)))
                .withInformerListLimit(500L);
        var informer = new InformerEventSource<>(
                (namespaced ? configuration.withNamespaces(namespace) : configuration.withWatchAllNamespaces()).build(),
                context);
        informers.put(kind, informer);
        return informer;
    }

    /** Makes the live object equal to the rendered one, and returns it. A Job or a Lease is only created. */
    public <R extends HasMetadata> R apply(Context<P> context, R rendered) {
        R desired = ownedBy(context, rendered);
        R cached = cached(desired).orElse(null);
        if (cached != null
                && (desired instanceof Job
                        || desired instanceof Lease
                        || new Match(desired, version(cached)).equals(matches.get(key(desired))))) {
            return cached;
        }
        R live;
        try {
            live = reconcile(context, desired);
        } catch (KubernetesClientException e) {
            if (!needsANewObject(e.getStatus())) {
                throw e;
            }
            context.getClient().resource(desired).delete();
            live = reconcile(context, desired);
        }
        matches.put(key(desired), new Match(desired, version(live)));
        return live;
    }

    private <R extends HasMetadata> R reconcile(Context<P> context, R desired) {
        var dependent = desired instanceof Deployment || desired instanceof DaemonSet
                ? new WorkloadDependent<>(desired, informerOf(desired))
                : new RenderedDependent<>(desired, informerOf(desired));
        ReconcileResult<R> result = dependent.reconcile(context.getPrimaryResource(), context);
        if (result.getSingleOperation() != ReconcileResult.Operation.NONE) {
            LOG.info("Applied {}", key(desired));
            onWrite.run();
        }
        return result.getSingleResource().orElseThrow();
    }

    /** Deletes the object, if it exists, and in the background what it owns. A pod given as Terminating is forced. */
    public void delete(Context<P> context, HasMetadata object) {
        HasMetadata cached = cached(object).orElse(null);
        matches.remove(key(object));
        if (cached != null && !cached.isMarkedForDeletion()) {
            LOG.info("Deleting {}", key(object));
            context.getClient().resource(cached).delete();
        } else if (cached instanceof Pod && object.isMarkedForDeletion()) {
            // Its token dies with the object, which cuts its processes off though no kubelet stops them.
            LOG.warn("Force-deleting {}", key(object));
            context.getClient().resource(cached).withGracePeriod(0).delete();
        }
    }

    public <R extends HasMetadata> Optional<R> cached(R object) {
        return informerOf(object).get(ResourceID.fromResource(object));
    }

    /** What changes whenever anything of the object but its status does. */
    static List<Object> version(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        return List.of(
                metadata.getUid(),
                Objects.requireNonNullElse(metadata.getGeneration(), metadata.getResourceVersion()),
                metadata.getLabels(),
                metadata.getAnnotations(),
                metadata.getOwnerReferences());
    }

    @SuppressWarnings("unchecked")
    private <R extends HasMetadata> InformerEventSource<R, P> informerOf(R object) {
        return (InformerEventSource<R, P>) Objects.requireNonNull(informers.get(object.getKind()), object.getKind());
    }

    private <R extends HasMetadata> R ownedBy(Context<P> context, R rendered) {
        P owner = context.getPrimaryResource();
        R copy = context.getClient().getKubernetesSerialization().clone(rendered);
        copy.getMetadata().getLabels().put(MANAGED_BY, OPERATOR);
        copy.addOwnerReference(owner).setController(true);
        return copy;
    }

    private static boolean needsANewObject(@Nullable Status status) {
        return status != null
                && "Invalid".equals(status.getReason())
                && status.getDetails() != null
                && !status.getDetails().getCauses().isEmpty()
                && status.getDetails().getCauses().stream()
                        .allMatch(cause -> NEED_A_NEW_OBJECT
                                .matcher(String.valueOf(cause.getField()))
                                .matches());
    }

    private static String key(HasMetadata object) {
        return object.getKind() + " " + object.getMetadata().getName();
    }
}
