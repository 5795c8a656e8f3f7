package io.numaresources.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
    private static final String PRETTY = """
            {"seed":7,
             "kubeletConfig":{"cpuManagerPolicy":"static","reservedSystemCPUs":"0",
                              "topologyManagerPolicy":"single-numa-node"},
             "numaNodes":[{"id":0,"socket":0,"cores":[[0],[1],[2]],"capacity":{}},
                          {"id":1,"socket":1,"cores":[[3],[4],[5]],"capacity":{}}],
             "allocatable":{"cpu":"5","memory":"8Gi","pods":"110"},
             "steps":[
              {"op":"create","name":"p0","admitted":true,"assigned":{"a0":{"cpus":[1,2]}},
               "pod":{"containers":[{"name":"a0","resources":{"limits":{"cpu":"2","memory":"1Gi"}}}]}},
              {"op":"create","name":"p1","admitted":false,"reason":"TopologyAffinityError",
               "pod":{"containers":[{"name":"a0","resources":{"limits":{"cpu":"4","memory":"1Gi"}}}]}},
              {"op":"delete","name":"p0"}]}
            """;
    private static final String LINE = PRETTY.replace("\n", "") + "\n";

    @TempDir
    Path directory;

    private record Result(int exitCode, List<String> out, String err) {}

    @Test
    void takesAFileHoweverItWasSaved() throws IOException {
        for (String text : List.of(
                LINE + LINE,
                "\uFEFF" + (LINE + "\n" + LINE).replace("\n", "\r\n"),
                "# recorded today\n" + PRETTY + PRETTY,
                "[" + PRETTY + "," + PRETTY + "]")) {
            assertThat(replay(text)).isEqualTo(new Result(0, List.of("4 of 4 decisions agree"), ""));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[1,2]}} | [3,4]}} | pod p0: the kubelet gave container a0 [CPUs 3-4], the model [CPUs 1-2]",
                "\"admitted\":true | \"admitted\":false | pod p0: the kubelet refused it, the model admits it",
                "\"admitted\":false | \"admitted\":true | pod p1: the kubelet admitted it, the model refuses it with",
                "TopologyAffinityError | OutOfcpu | pod p1: the kubelet refused it with OutOfcpu, the model refuses"
            })
    void listsADisagreementAndFails(String original, String changed, String complaint) throws IOException {
        Result result = replay(LINE + LINE.replace(original, changed));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).hasSize(2).endsWith("3 of 4 decisions agree");
        assertThat(result.out().getFirst()).startsWith("line 2 (seed 7), " + complaint);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"p0\"}]} | \"p0\" | not valid JSON",
                "numaNodes | zones | numaNodes is missing",
                "single-numa-node | strict | kubeletConfig.topologyManagerPolicy must be none, best-effort",
                "\"cpu\":\"2\" | \"cpu\":\"two\" | steps[0].pod: cpu: \"two\" is not a quantity",
                "\"admitted\":true | \"admitted\":1 | steps[0].admitted must be true or false",
                "[1,2]}} | [1,9]}} | steps[0].assigned.a0.cpus must be CPUs of the node",
                "\"id\":1 | \"id\":64 | numaNodes[1].id must be below 64",
                "\"delete\" | \"evict\" | steps[2].op must be create or delete",
                "\"p0\"}]} | \"p9\"}]} | steps[2].name must be a pod that an earlier step created"
            })
    void namesTheLineAndTheCauseOfABadFile(String original, String changed, String complaint) throws IOException {
        Result result = replay(LINE + LINE.replace(original, changed) + LINE);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err())
                .contains("recording.jsonl: line 2: " + complaint)
                .hasLineCount(1);
    }

    @Test
    void failsWhenThereIsNothingToReplay() throws IOException {
        assertThat(replay("\n").err()).contains("holds no decisions");
        assertThat(replay("{\"a\":".repeat(5000)).err()).contains("line 1", "nesting depth");
        assertThat(run(directory.resolve("absent").toString()).err()).contains("absent: no such file");
        assertThat(run(directory.toString()).exitCode()).isEqualTo(2);
        assertThat(run("").err()).startsWith("usage: make replay FILE=");
    }

    private Result replay(String text) throws IOException {
        return run(Files.writeString(directory.resolve("recording.jsonl"), text).toString());
    }

    private static Result run(String file) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int exitCode =
                Replay.run(new String[] {file}, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
        return new Result(exitCode, out.toString(UTF_8).lines().toList(), err.toString(UTF_8));
    }
}
