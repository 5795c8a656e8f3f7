package io.numaresources.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.api.Platform;
import java.io.File;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table and the static checks against what five real binaries did. Each line of the file is one observed run. */
class VerdictsTest {
    private static final String PLUGIN = SchedulerRelease.TOPOLOGY_PLUGIN;

    /** These turn on something that no rendering contains, or on a value, which the last test covers. */
    private static final Set<String> NOT_ABOUT_THE_TABLE = Set.of(
            "unknown-top-level",
            "delay-cache-until-active",
            "wrong-type",
            "wrong-extension-point",
            "ebs-limits",
            "selector-spread",
            "extender-zero-weight",
            "extender-managed-cpu",
            "bad-scoring-enum",
            "scoring-without-type",
            "cache-on-default-informer",
            "cache-on-shared",
            "cache-on-operator-4.16");

    static List<JsonNode> rows() throws IOException {
        try (var lines = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(new File("src/test/resources/compat/verdicts.jsonl"))) {
            return lines.readAll();
        }
    }

    @Test
    void theTablePredictsWhichConfigurationsABinaryDecodes() throws IOException {
        List<JsonNode> rows = rows().stream()
                .filter(row -> text(row, "environment").equals("no-api-server")
                        && !NOT_ABOUT_THE_TABLE.contains(text(row, "case")))
                .toList();

        assertThat(rows)
                .hasSize(95)
                .allSatisfy(row -> assertThat(decodes(image(row), row.get("config")))
                        .isEqualTo(row.get("exitCode").asInt(-1) == 0));
    }

    @Test
    void theTablePredictsWhichSchedulersBind() throws IOException {
        // Emulating another version is a way out that is never rendered.
        List<JsonNode> rows = runs().stream()
                .filter(row -> !row.get("flags").toString().contains("emulated"))
                .toList();

        assertThat(rows).hasSize(24).allSatisfy(row -> {
            String environment = text(row, "environment");
            boolean plugin = image(row).hasPlugin();
            List<String> listed = image(row).release().apis().stream()
                    .filter(api ->
                            !(api.startsWith("resource.k8s.io") && flags(row).contains(Compatibility.DRA_OFF)))
                    .filter(api -> plugin || !api.startsWith("topology"))
                    .toList();
            boolean permitted = !environment.contains("no-rbac")
                    && !(environment.contains("without-dra")
                            && listed.stream().anyMatch(api -> api.matches("resource.*|.*volumeattachments")));
            assertThat(permitted && Compatibility.missing(listed, platform(row)).isEmpty())
                    .isEqualTo(row.get("testPodBound").asBoolean());
        });
    }

    @Test
    void noRunThatHungWithFullPermissionsWouldBeRenderedAsItWas() throws IOException {
        List<JsonNode> hung = runs().stream()
                .filter(row -> text(row, "environment").contains("full-rbac")
                        && !row.get("testPodBound").asBoolean())
                .toList();

        assertThat(hung).hasSize(5).allSatisfy(row -> {
            CheckResult<ImageConfiguration> verdict =
                    Compatibility.judge(SchedulerSpecs.parse("").accepted().orElseThrow(), image(row), platform(row));
            if (text(row, "environment").contains("no-nrt-crd")) {
                assertThat(verdict.problems())
                        .extracting(RolloutProblem::reason)
                        .containsExactly(RolloutReason.MissingAPI);
            } else {
                assertThat(verdict.accepted().orElseThrow().flags()).containsExactly(Compatibility.DRA_OFF);
            }
        });
    }

    @Test
    void theTableNamesEverythingThatAWorkingSchedulerListed() throws IOException {
        List<JsonNode> working = runs().stream()
                .filter(row -> row.get("testPodBound").asBoolean() && row.hasNonNull("listed"))
                .toList();

        assertThat(working)
                .isNotEmpty()
                .allSatisfy(row -> assertThat(image(row).release().apis())
                        .containsAll(row.get("listed")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList()));
    }

    @Test
    void onlyReleasesThatAnsweredOnReadyzAreProbedThere() throws IOException {
        assertThat(runs().stream().filter(row -> row.get("testPodBound").asBoolean()))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(image(row).has(SchedulerRelease.Trait.readyz))
                        .isEqualTo(row.at("/http/readyz").asInt() == 200));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bad-cache-enums             | cacheResyncDetection: Bogus
            bad-informer-enum           | schedulerInformer: Bogus
            negative-numbers            | cacheResyncPeriod: -5s
            negative-numbers            | scoringStrategy: {resources: [{name: cpu, weight: -3}]}
            args-but-plugin-not-enabled | scoringStrategy: {type: Bogus}
            """)
    void whatABinaryWronglyAcceptsIsRejectedBeforeItRuns(String observedCase, String spec) throws IOException {
        assertThat(rows())
                .anyMatch(row -> text(row, "case").equals(observedCase)
                        && row.get("exitCode").asInt(-1) == 0);

        assertThat(SchedulerSpecs.parse(spec).problems())
                .extracting(RolloutProblem::reason)
                .containsExactly(RolloutReason.InvalidSpec);
    }

    @Test
    void everyObservedRejectionIsFoundAboveUsageText() throws IOException {
        String usage = "\nUsage:\n  kube-scheduler [flags]\n"
                + "      --flag string   Error: is only a word here\n".repeat(700);

        assertThat(rows().stream()
                        .filter(row -> row.get("exitCode").asInt() == 1)
                        .map(row -> text(row, "stderr")))
                .hasSizeGreaterThan(100)
                .allSatisfy(
                        line -> assertThat(ErrorLine.best("I0101 10:00:00.1 1 main.go:1] starting\n" + line + usage))
                                .contains(line.strip()));
    }

    private static boolean decodes(Capabilities image, JsonNode config) {
        JsonNode profile = config.at("/profiles/0");
        List<String> enabled = profile.path("plugins").findValues("enabled").stream()
                .flatMap(list -> list.findValuesAsText("name").stream())
                .toList();
        List<String> arguments = profile.at("/pluginConfig/0/args")
                .propertyStream()
                .flatMap(field -> field.getKey().equals("cache")
                        ? field.getValue().propertyStream().map(inner -> "cache." + inner.getKey())
                        : Stream.of(field.getKey()))
                .toList();
        return image.release()
                        .configVersions()
                        .contains(text(config, "apiVersion").replaceFirst(".*/", ""))
                && image.release().plugins().containsAll(enabled)
                && (!image.release().plugins().contains(PLUGIN)
                        || arguments.stream().allMatch(image::takes));
    }

    private static List<JsonNode> runs() throws IOException {
        return rows().stream().filter(row -> text(row, "mode").equals("run")).toList();
    }

    private static Platform platform(JsonNode row) {
        String environment = text(row, "environment");
        Platform platform = OfflinePlatform.of(environment.startsWith("api-1.29") ? "v1.29.4" : "v1.34.3", false);
        Set<String> apis = new HashSet<>(platform.apis());
        apis.removeIf(api -> environment.contains("no-nrt-crd") && api.startsWith("topology"));
        return new Platform(platform.gitVersion(), apis, List.of());
    }

    private static List<String> flags(JsonNode row) {
        return row.get("flags").valueStream().map(JsonNode::asText).toList();
    }

    private static Capabilities image(JsonNode row) {
        return SchedulerSpecs.capabilities(text(row, "binary").replaceFirst(".*-", ""));
    }

    private static String text(JsonNode row, String field) {
        return row.get(field).asText();
    }
}
