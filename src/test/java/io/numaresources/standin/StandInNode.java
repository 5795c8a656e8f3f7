package io.numaresources.standin;

import static io.numaresources.standin.StandInKubelet.memory;
import static io.numaresources.standin.StandInKubelet.number;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.protobuf.ByteString;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** All that an exporter sees of a node with two zones: its sysfs, its kubelet, and an API server that knows it. */
public final class StandInNode implements AutoCloseable {
    public static final String NAME = "stand-in";
    public static final String REPORTS = "noderesourcetopologies";
    public static final ExporterSettings SETTINGS = new ExporterSettings(
            "all", ExporterSettings.Fingerprinting.EnabledExclusiveResources, 10_000, false, List.of(), false, false);
    private static final ObjectMapper YAML = new YAMLMapper();
    private static final long ZONE_MEMORY = 512L << 30;

    private final Path root;
    private final int cpus;
    private final StandInApi api;
    private final StandInKubelet kubelet;
    private final ObjectNode podTemplate;

    /** CPU {@code n} and the next even or odd one share a core, and the first half of the CPUs is zone 0. */
    public StandInNode(Path root, int cpus) throws IOException {
        this.root = root;
        this.cpus = cpus;
        api = new StandInApi(root);
        Files.createDirectories(socket().getParent());
        kubelet = new StandInKubelet(socket());
        podTemplate = yaml(Files.readString(Path.of("src/test/resources/stand-ins/pod.yaml")));
        writeSysfs(sysfs(), cpus);
        var allocatable = new ArrayList<>(List.of(memory(3, ZONE_MEMORY, 0), memory(3, ZONE_MEMORY, 1)));
        IntStream.range(2, cpus).forEach(cpu -> allocatable.add(number(2, cpu)));
        kubelet.offer(allocatable);
        api.answer("/configz", _ -> yaml("""
                kubeletconfig: {topologyManagerPolicy: single-numa-node, cpuManagerPolicy: static, memoryManagerPolicy: Static}
                """));
        api.answer(
                "/apis/authentication.k8s.io/v1/tokenreviews",
                _ -> yaml("status: {authenticated: true, user: {username: scraper}}"));
        api.answer("/apis/authorization.k8s.io/v1/subjectaccessreviews", _ -> yaml("status: {allowed: true}"));
        api.store().put("nodes", yaml("""
                apiVersion: v1
                kind: Node
                metadata: {name: %s, labels: {kubernetes.io/os: linux}}
                spec: {}
                status:
                  addresses: [{type: InternalIP, address: 127.0.0.1}]
                  allocatable: {cpu: "%d", memory: 1Ti, pods: "250"}
                  conditions: [{type: Ready, status: "True"}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %d}}
                  nodeInfo: {bootID: first, kubeletVersion: v1.34.3}
                """.formatted(NAME, cpus - 2, api.port())));
    }

    public Path root() {
        return root;
    }

    public Path socket() {
        return Path.of(root + Names.EXPORTER_POD_RESOURCES_MOUNT, "kubelet.sock");
    }

    public Path sysfs() {
        return Path.of(root + Names.EXPORTER_SYSFS_MOUNT);
    }

    public StandInApi api() {
        return api;
    }

    public StandInKubelet kubelet() {
        return kubelet;
    }

    /** A running pod of the namespace default. With no CPUs of its own it is Burstable. */
    public ObjectNode pod(String name, int ownCpus) {
        ObjectNode pod = podTemplate.deepCopy();
        pod.withObject("/metadata").put("name", name);
        pod.withObject("/spec").put("nodeName", NAME);
        ObjectNode resources = pod.withObject("/spec/containers/0/resources");
        resources
                .putObject("requests")
                .put("cpu", ownCpus == 0 ? "10m" : Integer.toString(ownCpus))
                .put("memory", "1Gi");
        resources
                .putObject("limits")
                .put("cpu", Integer.toString(Math.max(1, ownCpus)))
                .put("memory", "1Gi");
        return pod;
    }

    /** Binds, admits and starts a pod with those CPUs of one zone, as three changes in the API. */
    public void start(String name, int... own) {
        ObjectNode running = pod(name, own.length);
        ObjectNode pod = running.deepCopy();
        pod.putObject("status").put("phase", "Pending");
        api.store().put("pods", pod);
        var held = new ArrayList<ByteString>();
        IntStream.of(own).forEach(cpu -> held.add(number(3, cpu)));
        if (own.length > 0) {
            held.add(memory(4, 1L << 30, own[0] / (cpus / 2)));
        }
        kubelet.list("default", name, held);
        pod.withObject("/status")
                .withArray("containerStatuses")
                .addObject()
                .put("name", "app")
                .putObject("state");
        api.store().put("pods", pod);
        api.store().put("pods", running);
    }

    public void remove(String name) {
        kubelet.unlist(name);
        api.store().remove("pods", "default", name);
    }

    public Optional<ObjectNode> stored() {
        return api.store().get(REPORTS, "", NAME);
    }

    public Optional<Report> report() {
        return stored().map(json -> NrtReader.read(StandInApi.JSON.convertValue(json, NodeResourceTopology.class)))
                .filter(Report.class::isInstance)
                .map(Report.class::cast);
    }

    public List<String> reportedPods() {
        return report().stream()
                .flatMap(report -> report.pods().stream())
                .map(pod -> pod.name().name())
                .toList();
    }

    public static ObjectNode yaml(String text) {
        try {
            return (ObjectNode) YAML.readValue(text, JsonNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void writeSysfs(Path sysfs, int cpus) throws IOException {
        write(sysfs.resolve("cpu/online"), "0-" + (cpus - 1));
        write(sysfs.resolve("node/online"), "0-1");
        for (int zone = 0; zone < 2; zone++) {
            write(sysfs.resolve("node/node" + zone + "/cpulist"), zone * cpus / 2 + "-" + ((zone + 1) * cpus / 2 - 1));
            write(sysfs.resolve("node/node" + zone + "/distance"), zone == 0 ? "10 21" : "21 10");
            write(sysfs.resolve("node/node" + zone + "/meminfo"), "MemTotal: " + (ZONE_MEMORY >> 10) + " kB");
            write(sysfs.resolve("node/node" + zone + "/hugepages/hugepages-2048kB/nr_hugepages"), "0");
        }
        for (int cpu = 0; cpu < cpus; cpu++) {
            write(sysfs.resolve("cpu/cpu" + cpu + "/topology/physical_package_id"), Integer.toString(cpu / (cpus / 2)));
            write(sysfs.resolve("cpu/cpu" + cpu + "/topology/core_id"), Integer.toString(cpu / 2));
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text + "\n");
    }

    @Override
    public void close() {
        kubelet.close();
        api.close();
    }
}
