package io.numaresources.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.numaresources.health.nodes.ModelNode;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateTest extends CommandLineTest {
    private static final String TRACE = """
            name,arrival,duration,cpu,memory
            small-0,0,100,4,1Gi
            small-1,1,100,4,1Gi
            large-0,2,50,14,1Gi
            large-1,2,50,14,1Gi
            large-2,2,50,14,1Gi
            late,3,0.5,14,1Gi
            hopeless,4,1,20,1Gi
            """;

    private Run simulate(String trace, String... options) throws IOException {
        return run(Stream.concat(
                        Stream.of(
                                "simulate",
                                "--from",
                                dump(new ModelNode("a"), new ModelNode("b")),
                                "--trace",
                                file(trace)),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    @Test
    void podsAreBoundAsSoonAsTheyFitAndTheStrategyDecidesWhenThatIs() throws IOException {
        JsonNode packed = simulate(TRACE, "-o", "json").json();
        JsonNode spread =
                simulate(TRACE, "-o", "json", "--strategy", "LeastAllocated").json();

        assertThat(packed.get("strategy").asText()).isEqualTo("LeastFragmented");
        assertThat(packed.findValuesAsText("boundAt")).containsExactly("0", "1", "2", "2", "2", "52");
        assertThat(spread.findValuesAsText("boundAt")).containsExactly("0", "1", "2", "2", "52", "52");
        assertThat(packed.get("neverBound").asInt()).isOne();
    }

    @Test
    void itComparesEveryStrategy() throws IOException {
        assertThat(simulate(TRACE).words())
                .contains(
                        "LeastFragmented 16.7% 8.2 s",
                        "LeastAllocated 33.3% 16.5 s", "BalancedAllocation", "Never bound: 1, such as hopeless");
    }

    @Test
    void aTraceFromASpreadsheetPlaysTheSame() throws IOException {
        assertThat(simulate(TRACE.replace(',', ';').replace("name", "Name").replace(";100;", ";1E+02;"))
                        .out())
                .isEqualTo(simulate(TRACE).out());
        assertThat(simulate("\uFEFF" + TRACE.replace("1Gi", "\"1Gi\"").replace("\n", ",\r\n") + ",,,,,\r\n")
                        .out())
                .isEqualTo(simulate(TRACE).out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            small-1,1,100,4,1Gi | small-1,1,100,4,1GB | row 3, column memory: "1GB" is not a quantity
            small-1,1,          | small-1,-1,         | row 3, column arrival: "-1" is not a number of seconds
            small-1             | small-0             | row 3, column name: row 2 has the name small-0 too
            late,3,0.5,14,1Gi   | late,3,0,5,14,1Gi   | row 7, column 6: the header gives it no name
            late,3,0.5,14,1Gi   | late,3              | row 7, column duration: the row ends before it
            cpu                 | cpus                | row 1, column cpus: it is no resource
            name,               | pod,                | row 1 has no column name
            late                | "late               | row 7: not valid CSV
            """)
    void badInputIsNamedByRowAndColumn(String good, String bad, String message) throws IOException {
        Run run = simulate(TRACE.replace(good, bad));

        assertThat(run.exitCode()).isEqualTo(KubectlNuma.BAD_INPUT);
        assertThat(run.err()).contains(message);
    }
}
