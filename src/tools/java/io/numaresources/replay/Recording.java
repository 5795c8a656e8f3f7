package io.numaresources.replay;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.Devices;
import io.numaresources.replay.Sequence.Create;
import io.numaresources.replay.Sequence.Delete;
import io.numaresources.replay.Sequence.Step;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The reader of a recording: one sequence on each line, or pretty-printed, or in one list, and gzipped or not. */
public final class Recording {
    private static final int MOST_BYTES = 256 << 20;
    private static final int MOST_NESTING = 32;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .build();

    static {
        JSON.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxDocumentLength(MOST_BYTES)
                        .maxNestingDepth(MOST_NESTING)
                        .build());
    }

    private Recording() {}

    /** Throws {@link IllegalArgumentException} with the line and the cause if the recording is malformed. */
    public static void read(InputStream input, Consumer<Sequence> reader) throws IOException {
        try (JsonParser parser = JSON.createParser(unzipped(input))) {
            int line = 0;
            try {
                for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                    if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                        line = parser.currentTokenLocation().getLineNr();
                        JsonNode json = JSON.readTree(parser);
                        reader.accept(sequence(line, new JsonField("", json)));
                        line = 0;
                    }
                }
            } catch (JsonProcessingException e) {
                // A line that was cut short shows only on the next one, so name the line where the sequence began.
                int at = line > 0 ? line : parser.currentLocation().getLineNr();
                throw new IllegalArgumentException("line " + at + ": not valid JSON: " + e.getOriginalMessage(), e);
            }
        }
    }

    private static InputStream unzipped(InputStream input) throws IOException {
        var buffered = new BufferedInputStream(input);
        buffered.mark(2);
        int magic = buffered.read() | buffered.read() << 8;
        buffered.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(buffered) : buffered;
    }

    private static Sequence sequence(int number, JsonField line) {
        try {
            var node = new RecordedNode(line);
            var created = new HashSet<String>();
            List<Step> steps = line.get("steps").items().stream()
                    .map(step -> step(step, node, created))
                    .toList();
            JsonField seed = line.get("seed");
            String label = "line " + number + (seed.isAbsent() ? "" : " (seed " + seed.json() + ")");
            return new Sequence(label, node.empty(), node.allocatable(), steps);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
        }
    }

    private static Step step(JsonField step, RecordedNode node, Set<String> created) {
        String op = step.get("op").text();
        step.get("op").require(op.equals("create") || op.equals("delete"), "create or delete");
        String name = step.get("name").text();
        if (op.equals("delete")) {
            step.get("name").require(created.remove(name), "a pod that an earlier step created");
            return new Delete(name);
        }
        boolean admitted = step.get("admitted").bool();
        created.add(name);
        PodDemand pod = pod(step.get("pod"), step.get("qosClass").json().textValue());
        return new Create(
                name,
                pod,
                admitted,
                step.get("reason").isAbsent() ? "" : step.get("reason").text(),
                allocations(step.get("assigned"), pod, node),
                allocations(step.get("assignedOnceRunning"), pod, node));
    }

    private static PodDemand pod(JsonField spec, @Nullable String qosClass) {
        JsonField containers = spec.get("containers");
        containers.require(!containers.items().isEmpty(), "a list of at least one");
        containers.items().forEach(container -> container.get("name").text());
        spec.get("initContainers")
                .itemsIfAny()
                .forEach(container -> container.get("name").text());
        return spec.convert(() -> {
            var pod = new Pod();
            pod.setSpec(JSON.convertValue(spec.json(), PodSpec.class));
            pod.setStatus(new PodStatus());
            pod.getStatus().setQosClass(qosClass);
            return PodDemand.of(pod);
        });
    }

    private static @Nullable List<Allocation> allocations(JsonField assigned, PodDemand pod, RecordedNode node) {
        return assigned.isAbsent()
                ? null
                : pod.containers().stream()
                        .map(ContainerDemand::name)
                        .map(name -> allocation(assigned.get(name), node))
                        .toList();
    }

    private static Allocation allocation(JsonField container, RecordedNode node) {
        List<MemoryBlock> memory = container.get("memory").itemsIfAny().stream()
                .map(block -> new MemoryBlock(
                        block.get("type").text(), block.get("size").number(), node.zones(block.get("numaAffinity"))))
                .toList();
        var devices = new ArrayList<Devices>();
        if (!container.get("devices").isAbsent()) {
            container
                    .get("devices")
                    .members()
                    .forEach((resource, ids) -> ids.items().forEach(id -> devices.add(node.device(resource, id))));
        }
        return new Allocation(node.cpus(container.get("cpus")), memory, devices);
    }
}
