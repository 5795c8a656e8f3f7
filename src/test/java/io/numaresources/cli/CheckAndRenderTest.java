package io.numaresources.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckAndRenderTest {
    private static final String HEAD = """
            apiVersion: nodetopology.openshift.io/v1
            kind: NUMAResourcesScheduler
            metadata: {name: numaresourcesscheduler}
            """;
    private static final String OPENSHIFT_4_14 =
            "registry.redhat.io/openshift4/noderesourcetopology-scheduler-rhel9:v4.14";

    @TempDir
    Path directory;

    private record Run(int exitCode, String out, String err) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                                                   | 1.33 | 0 | Compatible: registry.k8s.io/kube-scheduler:v1.33.0
            ""                                                                   | 1.28 | 1 | needs Kubernetes 1.29 or later
            imageSpec: 'registry.k8s.io/kube-scheduler:v1.34.3'                  | 1.29 | 0 | Dynamic resource allocation is turned off
            imageSpec: 'registry.k8s.io/kube-scheduler:v1.35.0'                  | 1.29 | 1 | MissingAPI
            imageSpec: 'quay.io/openshift-kni/scheduler-plugins:4.16-snapshot'   | 1.34 | 0 | Upgradeable=False
            imageSpec: 'example.com/mine:v4.14', preemptionMode: Enabled         | 1.34 | 0 | Needs the probe
            imageSpec: 'registry.k8s.io/scheduler-plugins/kube-scheduler:v0.40.0'| 1.40 | 0 | Needs the probe
            preemptionMode: Enabled                                              | 1.34 | 0 | Compatible
            imageSpec: 'quay.io/a/scheduler-plugins:4.16', preemptionMode: Enabled | 1.34 | 1 | UnsupportedSetting
            cacheResyncPeriod: 9s                                                | 1.34 | 0 | not applicable
            logLevel: Loud                                                       | 1.34 | 1 | InvalidSpec
            """)
    void checkGivesTheOperatorsVerdict(String spec, String version, int exitCode, String said) throws IOException {
        Run run = run("check", HEAD + "spec: {" + spec + "}", "--kube-version", version);

        assertThat(run.exitCode()).isEqualTo(exitCode);
        assertThat(run.out()).contains(said);
    }

    @Test
    void checkPrintsJson() throws IOException {
        Run run = run(
                "check",
                HEAD + "spec: {preemptionMode: Enabled, imageSpec: 'mine:1'}",
                "-o",
                "json",
                "--image-version",
                "4.16");

        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(Stream.of("/verdict", "/version", "/kubeVersion", "/problems/0/reason")
                        .map(field -> report.at(field).asText()))
                .containsExactly("Incompatible", "OpenShift 4.16", "v1.29.0", "UnsupportedSetting");
    }

    @Test
    void renderPrintsTheSameObjectsAsYamlAndAsJson() throws IOException {
        String manifest = HEAD + "spec: {imageSpec: '" + OPENSHIFT_4_14 + "', replicas: 2}";
        String yaml = run("render", manifest, "-n", "other").out();
        String json = run("render", manifest, "-n", "other", "-o", "json").out();

        List<ObjectNode> objects =
                objectsIn(Files.writeString(directory.resolve("out.yaml"), yaml).toString());

        assertThat(objects)
                .isEqualTo(objectsIn(
                        Files.writeString(directory.resolve("out.json"), json).toString()));
        assertThat(objects)
                .extracting(object -> object.get("kind").asText())
                .contains("Deployment", "ClusterRole", "PodDisruptionBudget");
        assertThat(yaml)
                .contains("NRT_ENABLE_INFORMER", "resourceNamespace: other")
                .doesNotContain("informerMode");
    }

    @Test
    void renderPrintsNoObjectForWhatWouldBeRejected() throws IOException {
        Run run = run("render", HEAD + "spec: {schedulerName: default-scheduler}");

        assertThat(run).extracting(Run::exitCode, Run::out).containsExactly(1, "");
        assertThat(run.err()).contains("spec.schedulerName");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            spec: {imageSepc: a}                     | unknown field spec.imageSepc
            spec: {tolerations: [{keys: a}]}         | unknown field spec.tolerations[0].keys
            spec: {replicas: '3'}                    | spec.replicas must be a whole number
            spec: {replicas: 1.5}                    | spec.replicas must be a whole number
            spec: {replicas: 99999999999}            | spec.replicas
            spec: {cacheResyncPeriod: 0}             | spec.cacheResyncPeriod must be a string
            spec: {scoringStrategy: MostAllocated}   | spec.scoringStrategy must be a map
            spec: {replicas: 1, replicas: 2}         | duplicate key replicas
            spec: {replicas: 1                       | line 4
            spec: !!java.io.File x                   | not valid YAML
            spec: &loop {nodeSelector: *loop}        | past the limits
            """)
    void badInputIsNamed(String spec, String said) throws IOException {
        assertBadInput(run("check", HEAD + spec), said);
    }

    @Test
    void aFileMustHoldExactlyOneScheduler() throws IOException {
        assertBadInput(run("check", "# nothing\n"), "holds 0 objects");
        assertBadInput(run("check", HEAD + "---\n" + HEAD), "holds 2 objects");
        assertBadInput(run("check", "just words"), "has no kind");
        assertBadInput(run("check", HEAD.replaceFirst(" ", "\u00a0")), "line 1 has a no-break space");
    }

    @Test
    void badOptionsExitWithTwo() throws IOException {
        assertBadInput(run("check", HEAD, "--kube-version", "4.16"), "--kube-version is 4.16");
        assertBadInput(run("check", HEAD, "-o", "xml"), "xml");
        assertBadInput(execute("check", "-f", directory.resolve("absent").toString()), "no such file");
    }

    @Test
    void whatIsTooLargeOrTooDeepIsRejected() throws IOException {
        String laughs = "a0: &a0 [x]\n"
                + IntStream.range(1, 40)
                        .mapToObj(n -> "a%d: &a%d [*a%d, *a%d]\n".formatted(n, n, n - 1, n - 1))
                        .collect(Collectors.joining());

        assertBadInput(run("check", HEAD + "#".repeat(4 << 20)), "limit of 4 MiB");
        assertBadInput(run("check", "a: " + "[".repeat(100_000)), "Nesting Depth");
        assertBadInput(run("check", "{\"a\":".repeat(100_000)), "nesting depth");
        assertBadInput(run("check", laughs), "aliases");
    }

    static Stream<byte[]> waysToSaveIt() {
        String clean = HEAD + "spec:\n  schedulerName: numa\n";
        String json = "{\n\t\"apiVersion\": \"nodetopology.openshift.io/v1\", \"kind\": \"NUMAResourcesScheduler\",\n"
                + "\t\"metadata\": {\"name\": \"numaresourcesscheduler\"}, \"spec\": {\"schedulerName\": \"numa\"}}";
        return Stream.concat(
                Stream.of(
                                "\ufeff" + clean.replace("\n", "\r\n"),
                                "---\n# first\n---\nkind: Namespace\n---\n" + clean + "---\n",
                                "kind: List\nitems:\n-\n" + clean.indent(2),
                                clean.replace("/v1", "/v1alpha1") + "status: {anything: 1}\n",
                                HEAD.replace(
                                                "{name",
                                                "{creationTimestamp: 2026-01-01T00:00:00Z, labels: {a: &n numa}, name")
                                        + "spec: {<<: {schedulerName: *n}}",
                                json,
                                "{\"kind\": \"List\", \"items\": [" + json + "]}")
                        .map(text -> text.getBytes(StandardCharsets.UTF_8)),
                Stream.of(("\ufeff" + clean).getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest
    @MethodSource("waysToSaveIt")
    void aFileAsUsersSaveItRendersAsACleanOne(byte[] saved) throws IOException {
        Run clean = run("render", HEAD + "spec: {schedulerName: numa}");

        assertThat(execute(
                        "render",
                        "-f",
                        Files.write(directory.resolve("saved"), saved).toString()))
                .isEqualTo(clean);
        assertThat(clean.out()).contains("schedulerName: numa");
    }

    private static void assertBadInput(Run run, String said) {
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains(said).doesNotContain("\tat ");
    }

    private Run run(String command, String manifest, String... options) throws IOException {
        Path file = Files.writeString(directory.resolve("in.yaml"), manifest);
        return execute(Stream.concat(Stream.of(command, "-f", file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }

    private static Run execute(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = KubectlNuma.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Run(exitCode, out.toString(), err.toString());
    }

    private static List<ObjectNode> objectsIn(String file) {
        var objects = new ArrayList<ObjectNode>();
        Manifests.read(file, Manifests.MAX_BYTES, objects::add);
        return objects;
    }
}
