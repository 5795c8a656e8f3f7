package io.numaresources.exporter;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.model.machine.KubeletPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The sysfs of a machine with two zones. Neighbouring CPUs share a core, and the first half of them is zone 0. */
final class SysfsFiles {
    static final long ZONE_MEMORY = 512L << 30;

    private SysfsFiles() {}

    static Sysfs write(Path sysfs, int cpus) throws IOException {
        line(sysfs.resolve("cpu/online"), "0-" + (cpus - 1));
        line(sysfs.resolve("node/online"), "0-1");
        for (int zone = 0; zone < 2; zone++) {
            line(sysfs.resolve("node/node" + zone + "/cpulist"), zone * cpus / 2 + "-" + ((zone + 1) * cpus / 2 - 1));
            line(sysfs.resolve("node/node" + zone + "/distance"), zone == 0 ? "10 21" : "21 10");
            line(sysfs.resolve("node/node" + zone + "/meminfo"), "MemTotal: " + (ZONE_MEMORY >> 10) + " kB");
            line(sysfs.resolve("node/node" + zone + "/hugepages/hugepages-2048kB/nr_hugepages"), "0");
        }
        for (int cpu = 0; cpu < cpus; cpu++) {
            line(sysfs.resolve("cpu/cpu" + cpu + "/topology/physical_package_id"), Integer.toString(cpu / (cpus / 2)));
            line(sysfs.resolve("cpu/cpu" + cpu + "/topology/core_id"), Integer.toString(cpu / 2));
        }
        return new Sysfs(sysfs);
    }

    static KubeletPolicy policy(String configuration) {
        return KubeletPolicy.fromConfig(new KubernetesSerialization().unmarshal(configuration, JsonNode.class));
    }

    private static void line(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text + "\n");
    }
}
