package io.numaresources.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.model.report.ExporterProblem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Help;

class NodesAndExplainTest extends CommandLineTest {
    private static final String RTE = "src/test/resources/topology/rte-snapshot.yaml";

    @Test
    void itDrawsANodeWithWhatEachPodHolds() throws IOException {
        String dump = dump(ModelNode.wholeCores("a")
                .run("du", "14 memory=8Gi example.com/gpu=1")
                .run("cu", "4 hugepages-2Mi=1Gi"));

        assertThat(run("nodes", "a", "--from", dump).out()).isEqualTo("""
                a  Ready  single-numa-node, pod scope, full-pcpus-only
                  zone 0  cpu              ████████████████████████       0 of 14 free
                          memory           ██████░░░░░░░░░░░░░░░░░░    24Gi of 32Gi free
                          hugepages-2Mi    ░░░░░░░░░░░░░░░░░░░░░░░░     2Gi of 2Gi free
                          example.com/gpu  ████████████░░░░░░░░░░░░       1 of 2 free
                  zone 1  cpu              ██████░░░░░░░░░░░░░░░░░░      12 of 16 free
                          memory           █░░░░░░░░░░░░░░░░░░░░░░░    31Gi of 32Gi free
                          hugepages-2Mi    ████████████░░░░░░░░░░░░     1Gi of 2Gi free
                          example.com/gpu  ░░░░░░░░░░░░░░░░░░░░░░░░       2 of 2 free
                  Largest pod that fits: 12 CPUs, 31Gi of memory, 1Gi of hugepages-2Mi and 2 example.com/gpu
                  Stranded: 24Gi of memory, 2Gi of hugepages-2Mi and 1 example.com/gpu
                  A kubelet restart would kill: default/du
                    Fix: drain the node before its kubelet restarts, or keep as many CPUs free as its largest container holds;
                         spec.restartSafety: Require on the scheduler prevents such placements

                  POD         ZONES  CPU IDS    HOLDS
                  default/du  0      1-7,17-23  14 CPUs, 8Gi of memory and 1 example.com/gpu
                  default/cu  1      8-9,24-25  4 CPUs, 1Gi of memory and 1Gi of hugepages-2Mi
                """);
    }

    @Test
    void itReadsADumpOfAnotherExportersCluster() throws IOException {
        JsonNode node = new ObjectMapper()
                .readTree(run("nodes", "worker-0", "--from", RTE, "-o", "json").out())
                .at("/nodes/0");

        assertThat(node.at("/zones").findValuesAsText("free")).startsWith("6").contains("6");
        assertThat(node.at("/largestPod/cpus").asInt()).isEqualTo(6);
        assertThat(node.at("/faults").findValuesAsText("reason")).containsExactly("ForeignExporter");
        assertThat(node.at("/pods").findValuesAsText("pod")).contains("default/dpdk-0", "default/dpdk-1");
    }

    @Test
    void runningPodsCountThoughAnotherExportersReportSubtractsNone() {
        Run run = explainCase("foreign-report-never-subtracts");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).contains("zones have 6 and 6 free");
    }

    @Test
    void aPodFitsTwoZonesOfASocketUnderAlignBySocket() {
        assertThat(explainCase("align-by-socket").exitCode()).isZero();
    }

    private Run explainCase(String name) {
        String folder = "src/test/resources/cases/" + name;
        return run("explain", "-f", folder + "/pod.yaml", "--from", folder + "/dump.yaml");
    }

    @Test
    void itExplainsEachWorkloadOfAFileAndFailsIfOneFitsNowhere() throws IOException {
        String workloads = file("""
                kind: Service
                spec: {ports: []}
                ---
                kind: CronJob
                metadata: {name: nightly}
                spec:
                  jobTemplate:
                    spec:
                      template:
                        spec:
                          nodeSelector:
                          containers: [{name: main, resources: {limits: {cpu: 8, memory: 1Gi}}}]
                ---
                kind: Pod
                metadata: {name: typo}
                spec:
                  containers: [{name: main, resources: {limts: {cpu: 8}}}]
                """);

        Run run = run("explain", "-f", workloads, "--from", RTE);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out())
                .containsSubsequence(
                        "CronJob nightly asks for 8 CPUs and 1Gi of memory.",
                        "set schedulerName: topo-aware-scheduler",
                        "zones have 6 and 6 free",
                        "Fits with: cpu 6 instead of 8 in container main",
                        "Pod typo asks for nothing.",
                        "unknown field \"limts\"");
        assertThat(run("explain", "-f", "manifests/workload.yaml", "--from", RTE)
                        .exitCode())
                .isZero();
    }

    @Test
    void aPodThatHasANodeIsToldWhereItIs() throws IOException {
        Run run = run("explain", "pod/db", "--from", dump(new ModelNode("a").run("db", "16")));

        assertThat(run.exitCode()).isZero();
        assertThat(run.out()).contains("It is on a, in zone 1.", "Another pod like it would fit 0 of 1 node.");
    }

    @Test
    void oneBadObjectOfADumpIsNamedAndLeftOut() throws IOException {
        String bad = file("{kind: Pod, metadata: {namespace: x, name: odd}, spec: {containers: 7}}");

        Run run = run("nodes", "--from", RTE, "--from", bad);

        assertThat(run.err()).contains("the Pod x/odd is left out: spec.containers has a value of the wrong type");
        assertThat(run.out()).isEqualTo(run("nodes", "--from", RTE).out());
    }

    @Test
    void aDumpSavedOnWindowsReadsTheSame() throws IOException {
        String saved =
                file("\uFEFF# support case\r\n" + Files.readString(Path.of(RTE)).replace("\n", "\r\n"));

        assertThat(run("nodes", "--from", saved)).isEqualTo(run("nodes", "--from", RTE));
    }

    @Test
    void onlyOurOwnColoursReachATerminal() throws IOException {
        var node = new ModelNode("a");
        node.problems.add(new ExporterProblem(ExporterProblem.Kind.Other, "bad\u001b[2J; worse"));
        String dump = dump(node);
        assertThat(run("nodes", "--from", dump).out()).contains("bad?[2J").doesNotContain("\u001b");

        ansi = Help.Ansi.ON;
        assertThat(run("nodes", "--from", dump).out())
                .contains("\u001b[31mClosed")
                .doesNotContain("\u001b[2J");
    }

    @ParameterizedTest
    @CsvSource({
        "nodes absent --from RTE, there is no node absent",
        "nodes --from manifests/workload.yaml, it has no Node among its kinds [Deployment]; make a dump with",
        "nodes --from RTE --context prod, cannot go with",
        "nodes --kubeconfig absent.yaml, no such file",
        "explain --from RTE, either a pod's name or -f",
        "explain dpdk-0 -n other --from RTE, there is no pod other/dpdk-0",
        "explain -f manifests/quickstart.yaml --from RTE, it has no pod",
        "explain -f - --from -, cannot both read"
    })
    void badInputIsNamed(String args, String message) {
        Run run = run(args.replace("RTE", RTE).split(" ", -1));

        assertThat(run.exitCode()).isEqualTo(KubectlNuma.BAD_INPUT);
        assertThat(run.err()).contains(message);
    }

    @Test
    void aBadQuantityIsNamed() throws IOException {
        String pod =
                file("{kind: Pod, metadata: {name: p}, spec: {containers: [{resources: {limits: {memory: 4GB}}}]}}");

        assertThat(run("explain", "-f", pod, "--from", RTE).err())
                .contains("Pod p", "memory: \"4GB\" is not a quantity");
    }

    @Test
    void aMistypedContextNeverFallsBackToTheCurrentOne() throws IOException {
        var kubeconfig = new File(file("""
                apiVersion: v1
                kind: Config
                current-context: prod
                contexts: [{name: prod, context: {cluster: c}}, {name: test, context: {cluster: c, namespace: ran}}]
                clusters: [{name: c, cluster: {server: "https://cluster.invalid"}}]
                """));

        assertThat(LiveCluster.of(kubeconfig, "test").defaultNamespace()).isEqualTo("ran");
        assertThatThrownBy(() -> LiveCluster.of(kubeconfig, "tset")).hasMessage("the kubeconfig has no context tset");
        var empty = new File(file("apiVersion: v1\nkind: Config\n"));
        assertThatThrownBy(() -> LiveCluster.of(empty, null)).hasMessageContaining("no cluster is configured");
    }

    @Test
    void kubectlCanCompleteCommandsOptionsAndValues() {
        assertThat(completions("no")).containsExactly("nodes", ":4");
        assertThat(completions("explain", "--f")).containsExactly("--filename", "--from", ":4");
        assertThat(completions("nodes", "-o", "j")).containsExactly("json", ":4");
        assertThat(completions("nodes", "--from", "")).containsExactly(":0");
    }

    private List<String> completions(String... words) {
        return run(Stream.concat(Stream.of("__complete", "--"), Stream.of(words))
                        .toArray(String[]::new))
                .out()
                .lines()
                .toList();
    }
}
