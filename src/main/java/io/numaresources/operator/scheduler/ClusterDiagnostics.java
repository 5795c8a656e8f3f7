package io.numaresources.operator.scheduler;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.rollout.DiagnosticSource;
import io.numaresources.rollout.checks.Permission;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reader of logs, Events and access reviews for a rollout's verdict. */
final class ClusterDiagnostics implements DiagnosticSource {
    /** Several times the usage text that follows a rejection. */
    private static final int LINES = 2000;

    private static final int BYTES = 1 << 20;
    private static final Logger LOG = LoggerFactory.getLogger(ClusterDiagnostics.class);

    private final KubernetesClient client;
    private final Map<List<Object>, Optional<String>> logs = new HashMap<>();

    ClusterDiagnostics(KubernetesClient client) {
        this.client = client;
    }

    @Override
    public Optional<String> log(Pod pod, String container, boolean previous) {
        return logs.computeIfAbsent(
                List.of(pod.getMetadata().getName(), container, previous), _ -> read(pod, container, previous));
    }

    private Optional<String> read(Pod pod, String container, boolean previous) {
        // The client's own methods cannot limit the size of a previous run's log.
        String path = "/api/v1/namespaces/%s/pods/%s/log?container=%s&previous=%b&tailLines=%d&limitBytes=%d"
                .formatted(
                        pod.getMetadata().getNamespace(),
                        pod.getMetadata().getName(),
                        container,
                        previous,
                        LINES,
                        BYTES);
        try {
            String log = client.raw(path);
            // The kubelet answers this with status 200 once it has removed the container.
            return Optional.ofNullable(log).filter(text -> !text.startsWith("unable to retrieve container logs"));
        } catch (KubernetesClientException e) {
            LOG.warn(
                    "Cannot read the log of {} in {}: {}",
                    container,
                    pod.getMetadata().getName(),
                    e.getMessage());
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> warningAbout(Job job) {
        return client
                .v1()
                .events()
                .inNamespace(job.getMetadata().getNamespace())
                .withFields(Map.of("involvedObject.uid", job.getMetadata().getUid(), "type", "Warning"))
                .list()
                .getItems()
                .stream()
                .max(Comparator.comparing(event -> event.getMetadata().getCreationTimestamp()))
                .map(Event::getMessage);
    }

    @Override
    public boolean allows(String user, List<String> groups, Permission permission) {
        var review = new SubjectAccessReviewBuilder()
                .withNewSpec()
                .withUser(user)
                .withGroups(groups)
                .withNewResourceAttributes()
                .withVerb(permission.verb())
                .withGroup(permission.group())
                .withResource(permission.resource())
                .withSubresource(permission.subresource())
                .endResourceAttributes()
                .endSpec()
                .build();
        return client.authorization()
                .v1()
                .subjectAccessReview()
                .create(review)
                .getStatus()
                .getAllowed();
    }
}
