package io.numaresources.operator.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes live objects equal to rendered ones. An object that differs is replaced, not patched: a patch would keep
 * whatever a person or an earlier operator added, such as another container or a node selector that matches nothing.
 */
public final class Applier {
    static final String MANAGER = "numaresources-operator";
    static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    private static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
    private static final int MAX_REMEMBERED = 1000;
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);

    private record Agreement(ObjectNode desired, ObjectNode live) {}

    private final KubernetesClient client;
    private final KubernetesSerialization json;
    private final String namespace;
    // By UID. Only the server knows its defaults, so we ask it once for each pair and remember the answer.
    private final Map<String, Agreement> agreements = new ConcurrentHashMap<>();

    Applier(KubernetesClient client, String namespace) {
        this.client = client;
        this.json = client.getKubernetesSerialization();
        this.namespace = namespace;
    }

    /** Returns the live object. Other people's labels, annotations and finalizers stay on it. */
    public <T extends HasMetadata> T apply(HasMetadata owner, T rendered) {
        T desired = ownedBy(owner, rendered);
        T live = client.resource(desired).get();
        if (live == null) {
            return agreed(desired, create(desired));
        }
        if (new Agreement(content(desired), content(live))
                .equals(agreements.get(live.getMetadata().getUid()))) {
            return live;
        }
        T replacement = keepingWhatOthersOwn(desired, live);
        try {
            if (content(client.resource(replacement).dryRun().update()).equals(content(live))) {
                return agreed(desired, live);
            }
        } catch (KubernetesClientException e) {
            if (!onlyImmutableFieldsDiffer(e.getStatus())) {
                throw e;
            }
            delete(live);
            return agreed(desired, create(desired));
        }
        LOG.info("Updating {} {}", live.getKind(), live.getMetadata().getName());
        return agreed(desired, client.resource(replacement).update());
    }

    /** For objects that cannot change, such as Jobs. Returns the live object. */
    public <T extends HasMetadata> T createIfAbsent(HasMetadata owner, T rendered) {
        T live = client.resource(rendered).get();
        return live == null ? create(ownedBy(owner, rendered)) : live;
    }

    /** Deletes the object, if it exists, and in the background what it owns. A pod given as Terminating is forced. */
    public void delete(HasMetadata object) {
        HasMetadata live = client.resource(object).get();
        if (live != null && !live.isMarkedForDeletion()) {
            LOG.info("Deleting {} {}", live.getKind(), live.getMetadata().getName());
            client.resource(live).delete();
        } else if (live instanceof Pod && object.isMarkedForDeletion()) {
            // Its token dies with the object, which cuts its processes off though no kubelet stops them.
            LOG.warn("Force-deleting the Pod {}", live.getMetadata().getName());
            client.resource(live).withGracePeriod(0).delete();
        }
    }

    /** Deletes the owner's objects of one kind in our namespace, except those named. */
    public void prune(HasMetadata owner, Class<? extends HasMetadata> kind, Set<String> keep) {
        for (HasMetadata object :
                client.resources(kind).inNamespace(namespace).list().getItems()) {
            if (object.hasOwnerReferenceFor(owner)
                    && !keep.contains(object.getMetadata().getName())) {
                delete(object);
            }
        }
    }

    /** By apply, since RBAC can limit that to given names, and a plain create it cannot. */
    private <T extends HasMetadata> T create(T desired) {
        LOG.info("Creating {} {}", desired.getKind(), desired.getMetadata().getName());
        return client.resource(desired).fieldManager(MANAGER).forceConflicts().serverSideApply();
    }

    private <T extends HasMetadata> T ownedBy(HasMetadata owner, T rendered) {
        T copy = json.clone(rendered);
        ObjectMeta metadata = copy.getMetadata();
        metadata.setLabels(merged(metadata.getLabels(), Map.of(MANAGED_BY, MANAGER)));
        metadata.setOwnerReferences(List.of(new OwnerReferenceBuilder()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .withController(true)
                .build()));
        return copy;
    }

    private <T extends HasMetadata> T keepingWhatOthersOwn(T desired, T live) {
        T replacement = json.clone(desired);
        ObjectMeta metadata = replacement.getMetadata();
        metadata.setResourceVersion(live.getMetadata().getResourceVersion());
        metadata.setLabels(merged(live.getMetadata().getLabels(), metadata.getLabels()));
        metadata.setAnnotations(merged(live.getMetadata().getAnnotations(), metadata.getAnnotations()));
        metadata.setFinalizers(live.getMetadata().getFinalizers());
        if (replacement instanceof ServiceAccount account && live instanceof ServiceAccount old) {
            // OpenShift and administrators attach pull secrets here.
            account.setSecrets(old.getSecrets());
            account.setImagePullSecrets(old.getImagePullSecrets());
        } else if (replacement instanceof DaemonSet daemons && live instanceof DaemonSet old) {
            keepRestart(old.getSpec().getTemplate(), daemons.getSpec().getTemplate());
        } else if (replacement instanceof Deployment deployment && live instanceof Deployment old) {
            keepRestart(old.getSpec().getTemplate(), deployment.getSpec().getTemplate());
        }
        return replacement;
    }

    /** Undoing the mark of `kubectl rollout restart` would cancel the restart. */
    private static void keepRestart(PodTemplateSpec live, PodTemplateSpec replacement) {
        String restart = live.getMetadata().getAnnotations().get(RESTARTED_AT);
        if (restart != null) {
            ObjectMeta metadata = replacement.getMetadata();
            metadata.setAnnotations(merged(metadata.getAnnotations(), Map.of(RESTARTED_AT, restart)));
        }
    }

    private static boolean onlyImmutableFieldsDiffer(@Nullable Status status) {
        if (status == null || !"Invalid".equals(status.getReason()) || status.getDetails() == null) {
            return false;
        }
        var causes = status.getDetails().getCauses();
        return !causes.isEmpty()
                && causes.stream()
                        .allMatch(cause -> cause.getMessage().contains("field is immutable")
                                || cause.getMessage().contains("cannot change roleRef"));
    }

    private <T extends HasMetadata> T agreed(T desired, T live) {
        if (agreements.size() >= MAX_REMEMBERED) {
            agreements.clear();
        }
        agreements.put(live.getMetadata().getUid(), new Agreement(content(desired), content(live)));
        return live;
    }

    private ObjectNode content(HasMetadata object) {
        ObjectNode tree = json.convertValue(object, ObjectNode.class);
        tree.remove("status");
        tree.withObjectProperty("metadata").retain("labels", "annotations", "ownerReferences");
        return tree;
    }

    private static Map<String, String> merged(Map<String, String> base, Map<String, String> overrides) {
        Map<String, String> all = new LinkedHashMap<>(base);
        all.putAll(overrides);
        return all;
    }
}
