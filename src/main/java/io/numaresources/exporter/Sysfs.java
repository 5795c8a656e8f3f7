package io.numaresources.exporter;

import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.report.ExporterProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The reader of a node's zones from the kernel's {@code /sys/devices/system}. It groups cores as the kubelet does.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/topology/topology.go">topology.go</a>
 */
record Sysfs(Path system) {
    private static final Pattern MEMORY_TOTAL = Pattern.compile("MemTotal:\\s*(\\d+) kB");
    private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");

    /** With no allocatable memory, which only the kubelet knows. */
    List<Zone> zones() throws UnreadableSourceException {
        try {
            CpuSet online = CpuSet.parse(read("cpu/online"));
            var zones = new ArrayList<Zone>();
            for (int id : CpuSet.parse(read("node/online")).stream().toArray()) {
                String zone = "node/node" + id;
                zones.add(new Zone(
                        id,
                        cores(CpuSet.parse(read(zone + "/cpulist")).intersection(online)),
                        WHITE_SPACE
                                .splitAsStream(read(zone + "/distance"))
                                .map(Integer::valueOf)
                                .toList(),
                        memory(zone),
                        Map.of()));
            }
            return zones;
        } catch (IOException | IllegalArgumentException e) {
            throw new UnreadableSourceException(
                    ExporterProblem.Kind.HardwareUnreadable,
                    "the exporter cannot read the NUMA zones in /sys/devices/system (" + e
                            + "); use a kernel with NUMA support, or leave the node out of the node groups",
                    e);
        }
    }

    /** The kubelet groups threads by package and core id, which on some virtual machines is not what their siblings say. */
    private List<Zone.Core> cores(CpuSet cpus) throws IOException {
        record CoreId(int socket, int core) {}
        var threads = new LinkedHashMap<CoreId, CpuSet>();
        for (int cpu : cpus.stream().toArray()) {
            String topology = "cpu/cpu" + cpu + "/topology/";
            // The kubelet passes over a CPU that lacks these files.
            if (Files.exists(system.resolve(topology + "core_id"))
                    && Files.exists(system.resolve(topology + "physical_package_id"))) {
                var id = new CoreId(
                        Integer.parseInt(read(topology + "physical_package_id")),
                        Integer.parseInt(read(topology + "core_id")));
                threads.merge(id, CpuSet.of(cpu), CpuSet::plus);
            }
        }
        return threads.entrySet().stream()
                .map(core -> new Zone.Core(core.getKey().socket(), core.getValue()))
                .toList();
    }

    private Map<String, Long> memory(String zone) throws IOException {
        var total = MEMORY_TOTAL.matcher(read(zone + "/meminfo"));
        var memory = new HashMap<>(Map.of("memory", total.find() ? Long.parseLong(total.group(1)) << 10 : 0));
        Path hugePages = system.resolve(zone + "/hugepages");
        if (Files.isDirectory(hugePages)) {
            try (var sizes = Files.newDirectoryStream(hugePages, "hugepages-*kB")) {
                for (Path size : sizes) {
                    long kib = Long.parseLong(size.getFileName().toString().replaceAll("\\D", ""));
                    long pages = Long.parseLong(read(zone + "/hugepages/" + size.getFileName() + "/nr_hugepages"));
                    memory.put("hugepages-" + sizeName(kib), pages * (kib << 10));
                }
            }
        }
        return memory;
    }

    private static String sizeName(long kib) {
        if (kib % (1 << 20) == 0) {
            return (kib >> 20) + "Gi";
        }
        return kib % (1 << 10) == 0 ? (kib >> 10) + "Mi" : kib + "Ki";
    }

    /** Some kernels end a list with a NUL, which {@code trim} takes off and {@code strip} does not. */
    private String read(String file) throws IOException {
        return Files.readString(system.resolve(file)).trim();
    }
}
