package io.numaresources.operator.autoscaling;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.kubelet.pod.ZonePolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The writer of placeholder pods. It is for one thread. */
final class PlaceholderWriter {
    private static final Duration AFTER_A_REFUSAL = Duration.ofSeconds(15);

    private record Refusal(String message, Instant until) {}

    private final KubernetesClient client;
    private final String namespace;
    private final InstantSource clock;
    private final Map<String, Refusal> refused = new HashMap<>();

    PlaceholderWriter(KubernetesClient client, String namespace, InstantSource clock) {
        this.client = client;
        this.namespace = namespace;
        this.clock = clock;
    }

    void delete(String name) {
        client.pods().inNamespace(namespace).withName(name).withGracePeriod(0).delete();
    }

    /** Returns the server's objection. One pod's placeholder must not hold up the others', and is tried again after a while. */
    Optional<String> create(Pod placeholder, @Nullable NUMAResourcesScheduler owner) {
        String name = placeholder.getMetadata().getName();
        refused.values().removeIf(refusal -> refusal.until().isBefore(clock.instant()));
        if (owner != null && !refused.containsKey(name)) {
            placeholder
                    .getMetadata()
                    .setOwnerReferences(List.of(new OwnerReference(
                            owner.getApiVersion(),
                            null,
                            true,
                            owner.getKind(),
                            owner.getMetadata().getName(),
                            owner.getMetadata().getUid())));
            try {
                WriteRaces.ignoring(() -> client.pods()
                        .inNamespace(namespace)
                        .resource(placeholder)
                        .create());
            } catch (KubernetesClientException e) {
                if (e.getStatus() == null) {
                    throw e;
                }
                String pod = placeholder.getMetadata().getAnnotations().get(ZonePolicy.PLACEHOLDER_ANNOTATION);
                refused.put(
                        name,
                        new Refusal(
                                "for %s: %s".formatted(pod, e.getStatus().getMessage()),
                                clock.instant().plus(AFTER_A_REFUSAL)));
            }
        }
        return Optional.ofNullable(refused.get(name)).map(Refusal::message);
    }
}
