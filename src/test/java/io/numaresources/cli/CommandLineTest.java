package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.health.nodes.ModelNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Help;

/** The base of tests that run the plugin in their own process. */
abstract class CommandLineTest {
    record Run(int exitCode, String out, String err) {
        /** The output with its wrapping and its columns undone. */
        String words() {
            return out.replaceAll("\\s+", " ");
        }

        JsonNode json() {
            return new KubernetesSerialization().unmarshal(out, JsonNode.class);
        }
    }

    @TempDir
    Path directory;

    Help.Ansi ansi = Help.Ansi.OFF;

    Run run(String... args) {
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = KubectlNuma.commandLine()
                .setColorScheme(Help.defaultColorScheme(ansi))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
        return new Run(exitCode, out.toString(), err.toString());
    }

    String file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "", ".yaml"), text)
                .toString();
    }

    String dump(ModelNode... nodes) throws IOException {
        return file(new KubernetesSerialization()
                .asJson(Map.of(
                        "kind",
                        "List",
                        "items",
                        Stream.of(nodes)
                                .flatMap(node -> node.objects().stream())
                                .toList())));
    }
}
