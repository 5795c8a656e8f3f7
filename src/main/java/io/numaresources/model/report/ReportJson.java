package io.numaresources.model.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The values of our attributes. Clusters store them, so each key is spelled out here and none follows a Java name.
 * Readers ignore keys that they do not know, and an empty list may be left out.
 */
final class ReportJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private ReportJson() {}

    static String machine(Machine machine) {
        ObjectNode json = JSON.createObjectNode();
        KubeletPolicy policy = machine.policy();
        json.put("policy", policy.alignment().text())
                .put("scope", policy.scope().name().toLowerCase(Locale.ROOT))
                .put("staticCpus", policy.staticCpus())
                .put("staticMemory", policy.staticMemory())
                .put("allocatableCpus", machine.allocatableCpus().toString());
        new TreeMap<>(policy.cpuOptions()).forEach(json.putObject("cpuOptions")::put);
        new TreeMap<>(policy.topologyOptions()).forEach(json.putObject("topologyOptions")::put);
        if (!policy.featureGates().isEmpty()) {
            new TreeMap<>(policy.featureGates()).forEach(json.putObject("featureGates")::put);
        }
        put(json, "devices", machine.devices(), ReportJson::putDevices);
        put(json, "zones", machine.zones(), (out, zone) -> {
            out.put("id", zone.id());
            zone.distances().forEach(out.putArray("distances")::add);
            ArrayNode cores = out.putArray("cores");
            zone.cores().forEach(core -> cores.add(core.socket() + ":" + core.threads()));
            new TreeMap<>(zone.memoryCapacity()).forEach(out.putObject("capacity")::put);
            new TreeMap<>(zone.memoryAllocatable()).forEach(out.putObject("allocatable")::put);
        });
        return json.toString();
    }

    static Machine machine(String text) {
        JsonNode json = parse(text);
        var policy = new KubeletPolicy(
                Alignment.named(json.required("policy").asText()),
                json.required("scope").asText().equals("pod") ? Scope.POD : Scope.CONTAINER,
                json.required("staticCpus").asBoolean(),
                map(json.path("cpuOptions"), JsonNode::asText),
                json.required("staticMemory").asBoolean(),
                map(json.path("topologyOptions"), JsonNode::asText),
                map(json.path("featureGates"), JsonNode::asBoolean));
        List<Zone> zones = list(
                json.path("zones"),
                zone -> new Zone(
                        zone.required("id").asInt(),
                        list(zone.path("cores"), core -> core(core.asText())),
                        list(zone.path("distances"), JsonNode::asInt),
                        map(zone.path("capacity"), ReportJson::amount),
                        map(zone.path("allocatable"), ReportJson::amount)));
        return new Machine(
                policy,
                zones,
                CpuSet.parse(json.required("allocatableCpus").asText()),
                list(json.path("devices"), ReportJson::devices));
    }

    static String pods(List<ListedPod> pods) {
        return array(pods, (out, pod) -> {
                    out.put("namespace", pod.name().namespace())
                            .put("name", pod.name().name());
                    if (pod.uid() != null) {
                        out.put("uid", pod.uid());
                    }
                    if (pod.mirrored()) {
                        out.put("static", true);
                    }
                    if (pod.readmitted()) {
                        out.put("readmitted", true);
                    }
                    if (pod.contested()) {
                        out.put("contested", true);
                    }
                    putAllocation(out, pod.listed());
                    new TreeMap<>(pod.containers())
                            .forEach((name, zones) ->
                                    out.withObjectProperty("containers").put(name, zones.toString()));
                    if (pod.unlisted() != null) {
                        ObjectNode init = out.putObject("init");
                        putAllocation(init, pod.unlisted().forLife());
                        put(init, "memoryUntilStarted", pod.unlisted().untilStarted(), ReportJson::putBlock);
                    }
                })
                .toString();
    }

    static List<ListedPod> pods(String text) {
        return list(
                parse(text),
                pod -> new ListedPod(
                        new PodName(
                                pod.required("namespace").asText(),
                                pod.required("name").asText()),
                        pod.path("uid").textValue(),
                        pod.path("static").asBoolean(),
                        allocation(pod),
                        pod.has("init")
                                ? new ListedPod.Unlisted(
                                        allocation(pod.path("init")),
                                        list(pod.path("init").path("memoryUntilStarted"), ReportJson::block))
                                : null,
                        pod.path("readmitted").asBoolean(),
                        pod.path("contested").asBoolean(),
                        Map.copyOf(map(pod.path("containers"), ReportJson::zones))));
    }

    static String hidden(HiddenState state) {
        ObjectNode json = JSON.createObjectNode();
        ObjectNode cpus = json.putObject("unlistedCpus");
        new TreeMap<>(state.unlistedCpus()).forEach((zone, count) -> cpus.put(zone.toString(), count));
        ObjectNode groups = json.putObject("memoryGroups");
        new TreeMap<>(state.memoryGroups())
                .forEach((zone, sets) ->
                        sets.stream().map(ZoneSet::toString).sorted().forEach(groups.putArray(zone.toString())::add));
        put(json, "leakedMemory", state.leakedMemory(), ReportJson::putBlock);
        return json.toString();
    }

    static HiddenState hidden(String text) {
        JsonNode json = parse(text);
        return new HiddenState(
                byZone(json.path("unlistedCpus"), count -> Math.toIntExact(amount(count))),
                byZone(json.path("memoryGroups"), sets -> Set.copyOf(list(sets, ReportJson::zones))),
                list(json.path("leakedMemory"), ReportJson::block));
    }

    static String names(Set<String> names) {
        return JSON.valueToTree(new TreeSet<>(names)).toString();
    }

    static Set<String> names(String text) {
        return Set.copyOf(list(parse(text), JsonNode::asText));
    }

    static String problems(List<ExporterProblem> problems) {
        return array(
                        problems,
                        (out, problem) -> out.put("kind", problem.kind().name()).put("message", problem.message()))
                .toString();
    }

    static List<ExporterProblem> problems(String text) {
        return list(
                parse(text),
                problem -> new ExporterProblem(
                        Arrays.stream(ExporterProblem.Kind.values())
                                .filter(kind ->
                                        kind.name().equals(problem.path("kind").asText()))
                                .findAny()
                                .orElse(ExporterProblem.Kind.Other),
                        problem.path("message").asText()));
    }

    private static Zone.Core core(String text) {
        int colon = text.indexOf(':');
        if (colon < 0) {
            throw new IllegalArgumentException("a core is not written as socket:threads");
        }
        return new Zone.Core(Integer.parseInt(text.substring(0, colon)), CpuSet.parse(text.substring(colon + 1)));
    }

    private static void putAllocation(ObjectNode out, Allocation allocation) {
        if (!allocation.cpus().isEmpty()) {
            out.put("cpus", allocation.cpus().toString());
        }
        put(out, "memory", allocation.memory(), ReportJson::putBlock);
        put(out, "devices", allocation.devices(), ReportJson::putDevices);
    }

    private static Allocation allocation(JsonNode json) {
        return new Allocation(
                CpuSet.parse(json.path("cpus").asText()),
                list(json.path("memory"), ReportJson::block),
                list(json.path("devices"), ReportJson::devices));
    }

    private static void putBlock(ObjectNode out, MemoryBlock block) {
        out.put("resource", block.resource())
                .put("bytes", block.bytes())
                .put("zones", block.zones().toString());
    }

    private static MemoryBlock block(JsonNode json) {
        return new MemoryBlock(
                json.required("resource").asText().intern(), amount(json.path("bytes")), zones(json.path("zones")));
    }

    private static void putDevices(ObjectNode out, Devices devices) {
        out.put("resource", devices.resource())
                .put("count", devices.count())
                .put("zones", devices.zones().toString());
    }

    private static Devices devices(JsonNode json) {
        return new Devices(
                json.required("resource").asText().intern(),
                zones(json.path("zones")),
                Math.toIntExact(amount(json.path("count"))));
    }

    private static ZoneSet zones(JsonNode json) {
        return ZoneSet.of(CpuSet.parse(json.asText()).stream().toArray());
    }

    private static long amount(JsonNode json) {
        if (!json.canConvertToLong() || json.asLong() < 0) {
            throw new IllegalArgumentException("an amount is missing, negative or not a number");
        }
        return json.asLong();
    }

    private static <T> void put(ObjectNode out, String key, List<T> items, BiConsumer<ObjectNode, T> writer) {
        if (!items.isEmpty()) {
            out.set(key, array(items, writer));
        }
    }

    private static <T> ArrayNode array(List<T> items, BiConsumer<ObjectNode, T> writer) {
        ArrayNode array = JSON.createArrayNode();
        items.forEach(item -> writer.accept(array.addObject(), item));
        return array;
    }

    private static <T> List<T> list(JsonNode array, Function<JsonNode, T> reader) {
        return array.valueStream().map(reader).toList();
    }

    private static <T> Map<String, T> map(JsonNode object, Function<JsonNode, T> reader) {
        var map = new HashMap<String, T>();
        object.forEachEntry((key, value) -> map.put(key, reader.apply(value)));
        return map;
    }

    private static <T> Map<Integer, T> byZone(JsonNode object, Function<JsonNode, T> reader) {
        var map = new HashMap<Integer, T>();
        object.forEachEntry((key, value) -> map.put(Integer.parseUnsignedInt(key), reader.apply(value)));
        return map;
    }

    private static JsonNode parse(String text) {
        try {
            JsonNode json = JSON.readTree(text);
            if (!json.isContainerNode()) {
                throw new IllegalArgumentException("it is neither a JSON object nor a list");
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("it is not JSON", e);
        }
    }
}
