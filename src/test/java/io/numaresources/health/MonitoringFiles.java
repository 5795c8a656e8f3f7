package io.numaresources.health;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the alert rules and the dashboard. */
public final class MonitoringFiles {
    public static final Path ALERT_TESTS = Path.of("src/test/resources/monitoring/alert-tests.yaml");

    private MonitoringFiles() {}

    /** In the form of a plain Prometheus's rule file. */
    public static JsonNode rules() throws IOException {
        return read("alerts.yaml").get("spec");
    }

    public static List<String> alerts() throws IOException {
        return rules().findValuesAsText("alert");
    }

    /** Those of the dashboard and of the rules. */
    public static List<String> queries() throws IOException {
        return Stream.of(read("dashboard.json"), rules())
                .flatMap(file -> file.findValuesAsText("expr").stream())
                .toList();
    }

    public static List<String> metricsIn(String text) {
        return Pattern.compile("\\bnuma_[a-z_]+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    private static JsonNode read(String name) throws IOException {
        return new KubernetesSerialization()
                .unmarshal(Files.readString(Path.of("manifests/monitoring", name)), JsonNode.class);
    }
}
