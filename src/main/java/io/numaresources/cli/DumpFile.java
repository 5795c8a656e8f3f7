package io.numaresources.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.NodeResourceTopology;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The output of kubectl numa dump or of kubectl get, in one file or several. */
record DumpFile(List<String> files) implements ClusterSource {
    static final String HOW = "kubectl numa dump >dump.json";

    private static final Map<String, Class<? extends HasMetadata>> KINDS = Stream.concat(
                    Stream.of(
                                    Node.class,
                                    Pod.class,
                                    NodeResourceTopology.class,
                                    DaemonSet.class,
                                    Event.class,
                                    DeviceClass.class,
                                    PodDisruptionBudget.class,
                                    PersistentVolume.class,
                                    PersistentVolumeClaim.class,
                                    NUMAResourcesScheduler.class,
                                    NUMAResourcesOperator.class)
                            .map(type -> Map.entry(HasMetadata.getKind(type), type)),
                    Stream.of(Map.entry("PodGroup", GenericKubernetesResource.class)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    /** Fields that never lie in the future. */
    private static final List<String> TIMES =
            List.of("creationTimestamp", "lastTransitionTime", "lastHeartbeatTime", "lastTimestamp", "renewTime");

    @Override
    public Instant read(Consumer<HasMetadata> receiver, Consumer<String> warnings) {
        var kinds = new LinkedHashSet<String>();
        var seen = new HashSet<String>();
        // A dump read next week must say what it said when it was taken.
        var latest = new AtomicReference<>(Instant.EPOCH);
        for (String file : files) {
            Manifests.read(file, Manifests.MAX_BYTES, object -> {
                kinds.add(object.path("kind").asText());
                if (object.get("metadata") instanceof ObjectNode metadata
                        && object.path("kind").asText().equals("Pod")) {
                    metadata.remove("managedFields");
                }
                TIMES.stream()
                        .flatMap(field -> object.findValuesAsText(field).stream())
                        .distinct()
                        .flatMap(DumpFile::time)
                        .forEach(
                                time -> latest.accumulateAndGet(time, BinaryOperator.maxBy(Comparator.naturalOrder())));
                offer(object, seen, receiver, warnings);
            });
        }
        if (!kinds.contains("Node")) {
            throw new BadInputException("%s: it has no Node among its kinds %s; make a dump with: %s"
                    .formatted(String.join(", ", files), Terminal.printable(kinds.toString()), HOW));
        }
        return Objects.requireNonNull(latest.get());
    }

    private static void offer(
            ObjectNode object, Set<String> seen, Consumer<HasMetadata> receiver, Consumer<String> warnings) {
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
