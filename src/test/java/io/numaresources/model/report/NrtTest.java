package io.numaresources.model.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.KubeletPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NrtTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @Test
    void aStoredReportOpensWholeAndIsWrittenTheSame() throws IOException {
        NodeResourceTopology stored = parse(resource("format-1.yaml"));

        var report = (Report) NrtReader.read(stored);
        NodeResourceTopology written = NrtWriter.write("n", report, report.pods(), Fingerprinting.Disabled);

        assertThat(report.pods().getFirst().running().cpus()).hasToString("2-3,6-7");
        assertThat(written.attributes).isEqualTo(stored.attributes);
        assertThat(written.zones).isEqualTo(stored.zones);
    }

    @Test
    void rtesReportIsReadByItsAmounts() throws IOException {
        JsonNode nrt =
                YAML.unmarshal(resource("rte-snapshot.yaml"), JsonNode.class).at("/items/1");

        var report = (ForeignReport) NrtReader.read(YAML.convertValue(nrt, NodeResourceTopology.class));

        assertThat(report.machine().policy().alignment()).isEqualTo(KubeletPolicy.Alignment.SINGLE_NUMA_NODE);
        assertThat(report.machine().policy().scope()).isEqualTo(KubeletPolicy.Scope.POD);
        assertThat(report.machine().allocatableCpus().size()).isEqualTo(30);
        assertThat(report.held().cpus().size()).isEqualTo(18);
        assertThat(report.held().memory())
                .extracting(Allocation.MemoryBlock::bytes)
                .containsExactly(5L << 30, 8L << 30);
        assertThat(report.exclusiveOnly()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            value: "1"                | value: "2"                | reads only numaresources.io/format 1
            '{"policy"                | '{policy                  | numaresources.io/machine is not valid: it is not JSON
            "1-3,5-7"                 | "1-3,5-9"                 | allocatable CPUs 8-9 are in no zone
            "1-3,5-7"                 | "0-2000000000"            | outside 0 to
            "0:1,5"                   | "0:0,5"                   | repeated core
            "id":1                    | "id":0                    | out of order
            "bytes":4000              | "bytes":-1                | numaresources.io/pods is not valid
            numaresources.io/pods     | numaresources.io/other    | numaresources.io/pods is missing
            """)
    void aDamagedReportOfOursNamesTheCause(String good, String bad, String cause) throws IOException {
        assertMalformed(resource("format-1.yaml").replace(good, bad), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            socket-0 | 4        | 4           | not named like node-0
            node-0   | 4        | 5           | more cpu in node-0 is available than allocatable
            node-0   | 4        | -1          | negative
            node-0   | 4        | 1e999999999 | not a quantity
            node-0   | 99999999 | 4           | more than 16384 CPUs
            """)
    void aDamagedForeignReportNamesTheCause(String zone, String allocatable, String available, String cause) {
        assertMalformed("""
                zones:
                  - {name: %s, type: Node, resources: [{name: cpu, capacity: 4, allocatable: "%s", available: "%s"}]}
                """.formatted(zone, allocatable, available), cause);
    }

    private static void assertMalformed(String yaml, String cause) {
        assertThat(NrtReader.read(parse(yaml)))
                .isInstanceOfSatisfying(
                        ParsedTopology.Malformed.class,
                        malformed -> assertThat(malformed.cause()).contains(cause));
    }

    private static NodeResourceTopology parse(String yaml) {
        return YAML.unmarshal(yaml, NodeResourceTopology.class);
    }

    private static String resource(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/topology", name));
    }
}
