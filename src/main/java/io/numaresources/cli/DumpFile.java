package io.numaresources.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.NodeResourceTopology;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The output of kubectl get, in one file or several. */
record DumpFile(List<String> files) implements ClusterSource {
    static final String HOW = "kubectl get nodes,noderesourcetopologies,pods -A -o yaml";

    private static final Map<String, Class<? extends HasMetadata>> KINDS = Map.of(
            "Node",
            Node.class,
            "Pod",
            Pod.class,
            "NodeResourceTopology",
            NodeResourceTopology.class,
            "DaemonSet",
            DaemonSet.class,
            "Event",
            Event.class,
            "DeviceClass",
            DeviceClass.class,
            "PodDisruptionBudget",
            PodDisruptionBudget.class,
            "PodGroup",
            GenericKubernetesResource.class,
            "NUMAResourcesScheduler",
            NUMAResourcesScheduler.class);

    /** Fields that never lie in the future. */
    private static final List<String> TIMES =
            List.of("creationTimestamp", "lastTransitionTime", "lastHeartbeatTime", "lastTimestamp", "renewTime");

    @Override
    public Instant read(Consumer<HasMetadata> receiver, Consumer<String> warnings) {
        List<ObjectNode> objects =
                files.stream().flatMap(file -> Manifests.read(file).stream()).toList();
        List<String> kinds = objects.stream()
                .map(object -> object.path("kind").asText())
                .distinct()
                .toList();
        if (!kinds.contains("Node")) {
            throw new BadInputException("%s: it has no Node among its kinds %s; make a dump with: %s"
                    .formatted(String.join(", ", files), Terminal.printable(kinds.toString()), HOW));
        }
        var seen = new HashSet<String>();
        for (ObjectNode object : objects) {
            String kind = object.path("kind").asText();
            Class<? extends HasMetadata> type = KINDS.get(kind);
            String name = object.at("/metadata/name").asText("");
            String namespace = object.at("/metadata/namespace").asText("");
            String what = "the %s %s".formatted(kind, namespace.isEmpty() ? name : namespace + "/" + name);
            if (type == null && KINDS.keySet().stream().anyMatch(kind::equalsIgnoreCase)) {
                warnings.accept(what + " is left out: kinds are case-sensitive");
            } else if (type != null && name.isEmpty()) {
                warnings.accept("a %s with no metadata.name is left out".formatted(kind));
            } else if (type != null) {
                if (!seen.add(what)) {
                    warnings.accept(what + " is there twice; the later one counts");
                }
                ClusterSource.offer(what, () -> receiver.accept(ModelReader.read(object, type)), warnings);
            }
        }
        // A dump read next week must say what it said when it was taken.
        return objects.stream()
                .flatMap(object -> TIMES.stream().flatMap(field -> object.findValuesAsText(field).stream()))
                .flatMap(DumpFile::time)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    @Override
    public String defaultNamespace() {
        return "default";
    }

    private static Stream<Instant> time(String text) {
        try {
            return Stream.of(Instant.parse(text));
        } catch (DateTimeParseException _) {
            return Stream.empty();
        }
    }
}
