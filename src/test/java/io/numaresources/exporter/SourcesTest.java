package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.report.ForeignReport;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.TestPods;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
            write("cpu/cpu" + cpu + "/topology/core_id", Integer.toString(cpu % 2));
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
    void coresAreGroupedByPackageAndIdAsTheKubeletDoes() throws Exception {
        assertThat(sysfs("repeated-core-ids").zones().getFirst().cores())
                .containsExactly(new Zone.Core(0, CpuSet.of(0, 2)), new Zone.Core(0, CpuSet.of(1, 3)));
    }

    @Test
    void aListMayEndWithANul() throws Exception {
        Sysfs sysfs = sysfs("trailing-nul");
        Files.writeString(root.resolve("node/online"), "0,1\n\0");
        Files.writeString(root.resolve("node/node1/cpulist"), "1\n\0");

        assertThat(sysfs.zones()).extracting(Zone::cpus).containsExactly(CpuSet.of(0), CpuSet.of(1));
    }

    @ParameterizedTest
    @CsvSource({"'', 2", "4, 3"})
    void zoneIdsAbove63ArePublishedAndTheNodeCanBeJudged(String itsCpus, int zonesJudged) throws Exception {
        Sysfs sysfs = sysfs("zone-252");
        write("cpu/online", "0-4");
        write("cpu/cpu4/topology/physical_package_id", "9");
        write("cpu/cpu4/topology/core_id", "0");
        write("node/node252/cpulist", itsCpus);
        var policy = SysfsFiles.policy("cpuManagerPolicy: static");
        var report = new Report(
                new Machine(policy, sysfs.zones(), CpuSet.parse("1-3"), List.of()),
                "boot",
                "all",
                List.of(),
                List.of());

        NodeResourceTopology stored = NrtWriter.write("n", report, List.of(), Fingerprinting.Disabled);

        assertThat(stored.zones).extracting(zone -> zone.name()).containsExactly("node-0", "node-8", "node-252");
        Machine read = ((Report) NrtReader.read(stored)).machine();
        assertThat(read.zones())
                .hasSize(zonesJudged)
                .allMatch(zone -> zone.distances().size() == zonesJudged);
        assertThat(Admission.admit(
                        NodeState.of(read, List.of()),
                        TestPods.pending("p", "3").demand()))
                .isInstanceOf(Verdict.Admitted.class);
        stored.attributes = List.of();
        assertThat(((ForeignReport) NrtReader.read(stored)).machine().zones()).hasSize(zonesJudged);
    }

    /** Each line of the file is a path and its text. */
    private Sysfs sysfs(String name) throws IOException {
        for (String line : Files.readAllLines(Path.of("src/test/resources/cases/sysfs", name + ".txt"))) {
            String[] parts = line.split(" ", 2);
            write(parts[0], parts.length > 1 ? parts[1] : "");
        }
        return new Sysfs(root);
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
    void anyOtherFileIsRejectedWithoutBeingQuoted(String text) throws IOException {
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
