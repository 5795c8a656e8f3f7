package io.numaresources.render.scheduler;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.numaresources.api.Names;
import io.numaresources.api.SchedulerImage;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.render.Digest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An image with its configuration, pod and permissions, frozen as text and named by that text's hash. The text is kept in
 * the cluster, so a later operator, which would render something else, can still repair it and return to it.
 */
public record Revision(String name, String text, Content content) {
    /** Stands for the revision's name inside the text from which that name is computed. */
    static final String OWN_NAME = "{revision}";

    /** The key of the text in a revision's ConfigMap. */
    static final String KEY = "revision.json";

    /** Holds a second copy of the texts, one a line, so that the Deployment and a ConfigMap can restore each other. */
    static final String ANNOTATION = Names.PREFIX + "revisions";

    /**
     * The stored form. Fields may be added, but none may change its meaning.
     *
     * @param inheritedReplicas set only for a Deployment that another operator made, which may not use the lease
     */
    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Content(
            SchedulerImage image,
            String schedulerName,
            @Nullable List<String> profiles,
            String cacheResyncPeriod,
            boolean dedicatedInformer,
            @Nullable Integer inheritedReplicas,
            String config,
            PodTemplateSpec template,
            List<PolicyRule> rules) {
        public Set<String> schedulerNames() {
            return Stream.concat(
                            Stream.of(schedulerName),
                            Stream.ofNullable(profiles).flatMap(List::stream))
                    .collect(Collectors.toSet());
        }
    }

    static Revision of(Content content) {
        String text = Digest.json(content);
        return new Revision(Digest.ofText(text), text, content);
    }

    /** Whatever another operator left, as a revision to return to. Its configuration stays where its pods read it. */
    public static Optional<Revision> inheritedFrom(Deployment deployment, String schedulerName) {
        if (deployment.getMetadata().getAnnotations().containsKey(ANNOTATION)
                || labelOf(deployment).isPresent()) {
            return Optional.empty();
        }
        PodTemplateSpec template = deployment.getSpec().getTemplate();
        SchedulerImage image = SchedulerImage.unprobed(
                template.getSpec().getContainers().getFirst().getImage());
        return Optional.of(of(new Content(
                image,
                schedulerName,
                null,
                "",
                false,
                deployment.getSpec().getReplicas(),
                "",
                template,
                SchedulerPermissions.all())));
    }

    public static Stream<Revision> storedIn(ConfigMap configMap) {
        return Stream.ofNullable(configMap.getData().get(KEY)).flatMap(Revision::read);
    }

    public static Stream<Revision> storedIn(Deployment deployment) {
        return deployment
                .getMetadata()
                .getAnnotations()
                .getOrDefault(ANNOTATION, "")
                .lines()
                .flatMap(Revision::read);
    }

    /** The revision that a Deployment's pods are labelled with. */
    public static Optional<String> labelOf(Deployment deployment) {
        return Optional.ofNullable(
                deployment.getSpec().getTemplate().getMetadata().getLabels().get(SchedulerNames.REVISION_LABEL));
    }

    /** An edited text has another name, so nothing that status names can be forged. */
    private static Stream<Revision> read(String text) {
        try {
            return Stream.ofNullable(Digest.JSON.readValue(text, Content.class))
                    .map(content -> new Revision(Digest.ofText(text), text, content));
        } catch (JsonProcessingException e) {
            return Stream.empty();
        }
    }

    public boolean inherited() {
        return content.inheritedReplicas() != null;
    }

    public boolean owns(Pod pod) {
        String label = pod.getMetadata().getLabels().get(SchedulerNames.REVISION_LABEL);
        return inherited() ? label == null : name.equals(label);
    }

    public SchedulerRevision summary(@Nullable String goodSince) {
        return new SchedulerRevision(name, content.image(), goodSince);
    }

    PodTemplateSpec template() {
        try {
            return Digest.JSON.readValue(
                    Digest.json(content.template()).replace(OWN_NAME, name), PodTemplateSpec.class);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    static String configMapName(String revision) {
        return SchedulerNames.CONFIG + "-" + revision;
    }
}
