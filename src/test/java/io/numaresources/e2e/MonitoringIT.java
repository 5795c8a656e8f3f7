package io.numaresources.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.health.MonitoringFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The files in manifests/monitoring, with a real Prometheus. */
class MonitoringIT {
    private static final Lab LAB = Lab.get();

    /** In the lab's own network. */
    private static final String ADDRESS = "127.0.0.1:9090";

    private static final String ACCESS = "manifests/samples/prometheus-access.yaml";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @TempDir
    Path directory;

    @Test
    void promtoolAcceptsTheRulesAndTheirTests() throws IOException {
        writeRules();
        Path tests = Files.copy(MonitoringFiles.ALERT_TESTS, directory.resolve("tests.yaml"));

        Command promtool = Command.run(
                List.of(Lab.variable("TOOLS") + "/promtool/usr/bin/promtool", "test", "rules", tests.toString()), "");

        assertThat(promtool.orFail()).contains("SUCCESS");
    }

    @Test
    void prometheusScrapesEveryRoleAndFindsEveryMetricThatWeName() throws IOException {
        Stack.install(LAB);
        pods.create("waiting", "20");
        pods.awaitWaiting("waiting", "needs 20 CPUs");
        Process prometheus = startPrometheus();
        try {
            for (String role : List.of("operator", "extender", "exporter")) {
                LAB.await(
                        "Prometheus to scrape the " + role,
                        () -> !results("up{job='numaresources-" + role + "'} == 1")
                                .isEmpty());
            }
            Set<String> missing = new TreeSet<>(MonitoringFiles.metricsIn(String.join(" ", MonitoringFiles.queries())));
            missing.addAll(MonitoringFiles.metricsIn(Files.readString(Path.of("docs/metrics.md"))));
            assertThat(missing).hasSizeGreaterThan(15);
            try {
                LAB.await("every metric", () -> {
                    missing.removeIf(metric -> !results(metric).isEmpty());
                    return missing.isEmpty();
                });
            } catch (AssertionError e) {
                throw new AssertionError("Missing: " + missing + " among " + get("label/__name__/values"), e);
            }

            assertThat(MonitoringFiles.queries())
                    .allSatisfy(query -> assertThat(query(query.replace("$__rate_interval", "1m"))
                                    .path("status")
                                    .asText())
                            .as(query)
                            .isEqualTo("success"));
            LAB.await(
                    "two healthy nodes",
                    () -> !results("max(numa_topology_nodes{state='Ready'}) == 2")
                            .isEmpty());
            assertThat(get("rules").findValuesAsText("query")).hasSameSizeAs(MonitoringFiles.alerts());
            assertThat(get("labels").get("data").valueStream().map(JsonNode::asText))
                    .doesNotContain("node", "namespace", "name");
        } finally {
            prometheus.destroyForcibly().onExit().join();
            LAB.kubectl("delete", "-f", ACCESS);
            LAB.kubectl("delete", "namespace", "monitoring", "--wait=false");
        }
    }

    private Path writeRules() throws IOException {
        return Files.writeString(
                directory.resolve("rules.yaml"), MonitoringFiles.rules().toString());
    }

    private Process startPrometheus() throws IOException {
        LAB.kubectl("create", "namespace", "monitoring");
        LAB.kubectl("create", "serviceaccount", "prometheus-k8s", "-n", "monitoring");
        LAB.kubectl("apply", "-f", ACCESS);
        Path token = Files.writeString(
                directory.resolve("token"), LAB.kubectl("create", "token", "prometheus-k8s", "-n", "monitoring"));
        // It runs beside the cluster, not in a pod.
        String scraping = Files.readString(Path.of("manifests/monitoring/scrape-config.yaml"))
                .replace("/var/run/secrets/kubernetes.io/serviceaccount/token", token.toString())
                .replace(
                        "- role: endpoints",
                        "- role: endpoints\n        kubeconfig_file: " + Lab.variable("KUBECONFIG"));
        Path config = Files.writeString(
                directory.resolve("prometheus.yaml"),
                scraping + "global: {scrape_interval: 5s}\nrule_files: [" + writeRules() + "]\n");
        return new ProcessBuilder(
                        Lab.variable("TOOLS") + "/prometheus/bin/prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + directory.resolve("data"),
                        "--web.listen-address=" + ADDRESS)
                .redirectErrorStream(true)
                .redirectOutput(LAB.state().resolve("control/prometheus.log").toFile())
                .start();
    }

    private static JsonNode results(String query) {
        return query(query).at("/data/result");
    }

    private static JsonNode query(String query) {
        return get("query?query=" + URLEncoder.encode(query, UTF_8));
    }

    /** An error, such as that of a Prometheus that is still starting, becomes the status. */
    private static JsonNode get(String path) {
        var json = new ObjectMapper();
        try (InputStream body = URI.create("http://" + ADDRESS + "/api/v1/" + path)
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return json.readTree(body);
        } catch (IOException e) {
            return json.createObjectNode().put("status", e.toString());
        }
    }
}
