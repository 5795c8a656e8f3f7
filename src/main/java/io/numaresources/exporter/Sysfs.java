package io.numaresources.exporter;

import io.numaresources.topology.CpuSet;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads a node's zones from the kernel's {@code /sys/devices/system}. */
record Sysfs(Path system) {
    private static final Pattern MEMORY_TOTAL = Pattern.compile("MemTotal:\\s*(\\d+) kB");
    private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");

    /** With no allocatable memory, which only the kubelet knows. */
    List<Zone> zones() throws Unreadable {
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
            throw new Unreadable(
                    ExporterProblem.Kind.HardwareUnreadable,
                    "the exporter cannot read the NUMA zones in /sys/devices/system (" + e
                            + "); use a kernel with NUMA support, or leave the node out of the node groups",
                    e);
        }
    }

    private List<Zone.Core> cores(CpuSet cpus) throws IOException {
        var cores = new ArrayList<Zone.Core>();
        CpuSet seen = CpuSet.EMPTY;
        for (int cpu : cpus.stream().toArray()) {
            if (!seen.contains(cpu)) {
                String topology = "cpu/cpu" + cpu + "/topology/";
                CpuSet threads =
                        CpuSet.parse(read(topology + "thread_siblings_list")).intersection(cpus);
                cores.add(new Zone.Core(Integer.parseInt(read(topology + "physical_package_id")), threads));
                seen = seen.plus(threads);
            }
        }
        return cores;
    }

    private Map<String, Long> memory(String zone) throws IOException {
        var total = MEMORY_TOTAL.matcher(read(zone + "/meminfo"));
        var memory = new HashMap<>(Map.of("memory", total.find() ? Long.parseLong(total.group(1)) << 10 : 0));
        Path hugePages = system.resolve(zone + "/hugepages");
        if (Files.isDirectory(hugePages)) {
            try (var sizes = Files.newDirectoryStream(hugePages, "hugepages-*kB")) {
                for (Path size : sizes) {
                    long kib = Long.parseLong(size.getFileName().toString().replaceAll("\\D", ""));
                    long pages = Long.parseLong(
                            Files.readString(size.resolve("nr_hugepages")).strip());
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

    private String read(String file) throws IOException {
        return Files.readString(system.resolve(file)).strip();
    }
}
