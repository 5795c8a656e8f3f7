package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.numaresources.topology.CpuSet;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that the exporter reads. */
class SourcesTest {
    @TempDir
    Path root;

    @Test
    void zonesMayLackCpusAndHugePagesAndCpusMayBeOffline() throws Exception {
        write("cpu/online", "0-2");
        write("node/online", "0,2,3");
        zone(0, "0-3");
        zone(2, "");
        zone(3, "");
        for (int cpu = 0; cpu < 3; cpu++) {
            write("cpu/cpu" + cpu + "/topology/physical_package_id", "0");
            write("cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu % 2 == 0 ? "0,2" : "1,3");
        }
        write("node/node0/hugepages/hugepages-2048kB/nr_hugepages", "3");
        write("node/node0/hugepages/hugepages-1048576kB/nr_hugepages", "0");
        Files.createDirectories(root.resolve("node/node2/hugepages"));

        List<Zone> zones = new Sysfs(root).zones();

        assertThat(zones).extracting(Zone::id).containsExactly(0, 2, 3);
        assertThat(zones.getFirst().cores())
                .containsExactly(new Zone.Core(0, CpuSet.of(0, 2)), new Zone.Core(0, CpuSet.of(1)));
        assertThat(zones)
                .extracting(Zone::memoryCapacity)
                .containsExactly(
                        Map.of("memory", 1L << 30, "hugepages-2Mi", 6L << 20, "hugepages-1Gi", 0L),
                        Map.of("memory", 1L << 30),
                        Map.of("memory", 1L << 30));
    }

    @Test
    void aKernelWithoutNumaIsNamedAsTheCause() throws IOException {
        write("cpu/online", "0");

        assertThatThrownBy(new Sysfs(root)::zones).hasMessageContaining("node/online");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kind: KubeletConfiguration\ntopologyManagerPolicy: restricted",
                "\uFEFF# saved on Windows\r\n---\r\nkind: KubeletConfiguration\r\ntopologyManagerPolicy: restricted\r\n",
                "{\n\t\"kind\": \"KubeletConfiguration\",\n\t\"topologyManagerPolicy\": \"restricted\"\n}"
            })
    void aKubeletsFileIsReadAsItIsSaved(String text) throws Exception {
        assertThat(KubeletConfigFile.read(write("config", text)).alignment()).isEqualTo(Alignment.RESTRICTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kind: Config\nusers: [secret]", "", "secret: ["})
    void anyOtherFileIsRefusedWithoutBeingQuoted(String text) throws IOException {
        Path file = write("config", text);

        assertThatThrownBy(() -> KubeletConfigFile.read(file))
                .hasMessageContaining("--config")
                .hasMessageNotContaining("secret");
    }

    private void zone(int id, String cpus) throws IOException {
        write("node/node" + id + "/cpulist", cpus);
        write("node/node" + id + "/distance", "10 21 21");
        write("node/node" + id + "/meminfo", "\nNode " + id + " MemTotal:        1048576 kB");
    }

    private Path write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        return Files.writeString(root.resolve(file), text + "\n");
    }
}
