package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.ShortText;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.whatif.Capacity;
import io.numaresources.whatif.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The pods in a file: its own, and the templates of whatever makes pods, at any depth. */
final class PodTemplates {
    private static final int MOST_TEMPLATES = 500;
    private static final int MOST_NAMED = 20;

    /** Fields that only lead to a template, and say nothing of which one it is. */
    private static final Set<String> UNTELLING = Set.of("spec", "template", "jobTemplate");

    /** The kinds that would put such pods under a ReplicaSet or a StatefulSet. */
    private static final Set<String> REPLICATED = Set.of("Deployment", "ReplicaSet", "StatefulSet");

    /** What a DaemonSet's controller adds to its pods' tolerations. */
    private static final List<Toleration> OF_DAEMONS = NodeMatching.NO_BAR_TO_DAEMONS.stream()
            .map(key -> new Toleration(null, key, "Exists", null, null))
            .toList();

    /** A place in an object: the field or item that names it, and how many pods each template below it stands for. */
    private record Place(JsonNode parent, String part, long copies) {}

    private final List<Workload> found = new ArrayList<>();
    private final List<String> passedOver = new ArrayList<>();
    private final Supplier<String> defaultNamespace;

    private PodTemplates(Supplier<String> defaultNamespace) {
        this.defaultNamespace = defaultNamespace;
    }

    static List<Workload> read(String file, Supplier<String> defaultNamespace, Consumer<String> notes) {
        var templates = new PodTemplates(defaultNamespace);
        Manifests.read(file, Manifests.MAX_BYTES, templates::add);
        List<String> others = templates.passedOver;
        String named = ShortText.first(MOST_NAMED, others, String::toString);
        if (templates.found.isEmpty()) {
            throw new BadInputException(Terminal.printable(file + ": it has no pod and no pod template with containers"
                    + (others.isEmpty() ? "" : ", only " + named)));
        }
        if (templates.found.size() > MOST_TEMPLATES
                || templates.found.stream().mapToLong(Workload::replicas).sum() > Capacity.MOST_PODS) {
            throw new BadInputException("%s: it is past the limit of %d pod templates or %d replicas in all"
                    .formatted(file, MOST_TEMPLATES, Capacity.MOST_PODS));
        }
        if (!others.isEmpty()) {
            notes.accept("Passed over, as having no pod template: " + named + ".");
        }
        return templates.found;
    }

    private void add(ObjectNode object) {
        String kind = object.path("kind").asText();
        if (!kind.matches("[A-Z][A-Za-z0-9]*")
                || Stream.concat(REPLICATED.stream(), Stream.of("DaemonSet"))
                        .anyMatch(known -> known.equalsIgnoreCase(kind) && !known.equals(kind))) {
            throw new BadInputException(Terminal.printable(
                    "\"%.80s\" is not a kind such as Deployment; kinds are case-sensitive".formatted(kind)));
        }
        int before = found.size();
        try {
            search(object, object, new Place(object, "", 1));
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    Terminal.printable("the pod of %s: %s".formatted(subject(object), ModelReader.cause(e))), e);
        }
        if (found.size() == before) {
            passedOver.add(subject(object));
        }
    }

    private static String subject(JsonNode object) {
        return (object.path("kind").asText() + " " + object.at("/metadata/name").asText("")).strip();
    }

    private void search(JsonNode object, JsonNode tree, Place place) {
        if (tree.path("containers").isArray() || (tree.has("containers") && tree.equals(object.get("spec")))) {
            boolean daemon = object.path("kind").asText().equals("DaemonSet");
            found.add(new Workload(
                    subject(object) + (place.part.isEmpty() ? "" : " (" + place.part + ")"),
                    object.at("/metadata/name").asText("unnamed"),
                    pod(object, tree, place.parent),
                    (int) place.copies,
                    daemon));
            return;
        }
        long copies = Math.min(place.copies * copies(tree), Capacity.MOST_PODS + 1);
        tree.forEachEntry((field, child) -> {
            if (!field.equals("metadata") && !field.equals("status")) {
                long own = Math.min(copies * inGroup(tree, field), Capacity.MOST_PODS + 1);
                for (JsonNode each : child.isArray() ? child : List.of(child)) {
                    String part = child.isArray()
                            ? each.path("name").asText(each.path("groupName").asText(field))
                            : UNTELLING.contains(field) ? place.part : field;
                    search(object, each, new Place(tree, part, own));
                }
            }
        });
    }

    /** By the fields that Deployments, Jobs, JobSets, Kubeflow's jobs and RayClusters have. */
    private static long copies(JsonNode spec) {
        long parallel = Math.min(count(spec, "parallelism", 1), count(spec, "completions", Integer.MAX_VALUE));
        return Math.min(
                Math.min(count(spec, "replicas", 1) * parallel, Integer.MAX_VALUE) * count(spec, "numOfHosts", 1),
                Integer.MAX_VALUE);
    }

    /** A LeaderWorkerSet's size counts its leader, which is a worker unless it has a template of its own. */
    private static long inGroup(JsonNode spec, String field) {
        return field.equals("workerTemplate")
                ? Math.max(0, count(spec, "size", 1) - (spec.has("leaderTemplate") ? 1 : 0))
                : 1;
    }

    private static long count(JsonNode spec, String field, long otherwise) {
        JsonNode value = spec.path(field);
        if (value.isMissingNode() || value.isNull() || value.isContainerNode()) {
            return otherwise;
        }
        if (!value.asText().matches("\\d{1,9}")) {
            throw new IllegalArgumentException("%s is %.40s, and must be a whole number".formatted(field, value));
        }
        return value.asLong();
    }

    private Pod pod(JsonNode object, JsonNode spec, JsonNode template) {
        var pod = new Pod();
        ObjectMeta given = template.get("metadata") instanceof ObjectNode metadata
                ? ModelReader.read(metadata, ObjectMeta.class)
                : new ObjectMeta();
        String namespace = object.at("/metadata/namespace").asText("");
        pod.setMetadata(new ObjectMetaBuilder()
                .withNamespace(namespace.isEmpty() ? defaultNamespace.get() : namespace)
                .withLabels(given.getLabels())
                .withAnnotations(given.getAnnotations())
                .build());
        pod.setSpec(ModelReader.read(spec, PodSpec.class));
        if (pod.getSpec().getContainers().isEmpty()) {
            throw new IllegalArgumentException("it has no container");
        }
        if (Boolean.TRUE.equals(pod.getSpec().getHostNetwork())) {
            // The API server does this as it creates the pod.
            pod.getSpec()
                    .getContainers()
                    .forEach(container ->
                            container.getPorts().forEach(port -> port.setHostPort(port.getContainerPort())));
        }
        String kind = object.path("kind").asText();
        if (REPLICATED.contains(kind)) {
            pod.getMetadata()
                    .setOwnerReferences(List.of(
                            new OwnerReference(null, null, true, "ReplicaSet", null, "workload " + found.size())));
        } else if (kind.equals("DaemonSet")) {
            pod.getSpec()
                    .setTolerations(Stream.concat(pod.getSpec().getTolerations().stream(), OF_DAEMONS.stream())
                            .toList());
        }
        // A malformed quantity is reported before any cluster is read.
        var _ = PodDemand.of(pod);
        return pod;
    }
}
