package io.numaresources.runtime.client;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The recorder of Events. Each call makes one, so call on a change, not on every pass. */
public final class EventRecorder {
    private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);

    private final KubernetesClient client;
    private final String component;
    private final InstantSource clock;

    public EventRecorder(KubernetesClient client, String component, InstantSource clock) {
        this.component = component;
        this.client = client;
        this.clock = clock;
    }

    public void record(HasMetadata about, boolean warning, String reason, String message) {
        ObjectMeta subject = about.getMetadata();
        LOG.info("{} {}: {}: {}", about.getKind(), subject.getName(), reason, message);
        String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
        Event event = new EventBuilder()
                .withNewMetadata()
                .withGenerateName(subject.getName() + "-")
                // The server takes Events about cluster-scoped objects only there.
                .withNamespace(Objects.requireNonNullElse(subject.getNamespace(), "default"))
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(about.getApiVersion())
                .withKind(about.getKind())
                .withNamespace(subject.getNamespace())
                .withName(subject.getName())
                .withUid(subject.getUid())
                .endInvolvedObject()
                .withNewSource(component, null)
                .withType(warning ? "Warning" : "Normal")
                .withReason(reason)
                .withMessage(message)
                .withCount(1)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot record the Event: {}", e.getMessage());
        }
    }
}
