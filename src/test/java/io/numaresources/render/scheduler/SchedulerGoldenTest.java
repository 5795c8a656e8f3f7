package io.numaresources.render.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.numaresources.api.Platform;
import io.numaresources.compat.Golden;
import io.numaresources.compat.SchedulerRelease;
import io.numaresources.compat.SchedulerReleases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What is rendered for every release, and in full for two specs. UPDATE_GOLDEN=1 rewrites the files. */
class SchedulerGoldenTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden/scheduler");

    static List<SchedulerRelease> releases() {
        return SchedulerReleases.all();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("releases")
    void eachReleaseGetsWhatItTakes(SchedulerRelease release) throws IOException {
        String version =
                release.version().equals("master") ? "0.%d.0+".formatted(release.kubernetes()) : release.version();
        String server = "v1.%d.0".formatted(Math.max(release.kubernetes(), Platform.OLDEST_MINOR));
        RevisionInputs candidate = Renderings.candidate("", version, server);
        assertThat(candidate.fit().capabilities().release()).isEqualTo(release);
        Revision.Content content = candidate.revision().content();
        Container scheduler = content.template().getSpec().getContainers().getFirst();

        Map<String, Object> particular = new LinkedHashMap<>();
        particular.put(
                "command", String.join(" ", scheduler.getCommand()) + " " + String.join(" ", scheduler.getArgs()));
        particular.put("variables", candidate.fit().variables());
        particular.put(
                "probes",
                List.of(
                        scheduler.getReadinessProbe().getHttpGet().getPath(),
                        scheduler.getLivenessProbe().getHttpGet().getPath()));
        particular.put(
                "rights",
                content.rules().stream()
                        .map(rule -> "%s %s %s".formatted(rule.getApiGroups(), rule.getResources(), rule.getVerbs()))
                        .toList());
        Golden.check(
                GOLDEN.resolve("releases").resolve(fileName(release)),
                content.config() + "---\n" + PlainYaml.of(particular));
    }

    @Test
    void noFileIsLeftOver() throws IOException {
        try (Stream<Path> files = Files.list(GOLDEN.resolve("releases"))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .isSubsetOf(releases().stream()
                            .map(SchedulerGoldenTest::fileName)
                            .toList());
        }
    }

    @Test
    void anEmptySpec() throws IOException {
        Golden.check(GOLDEN.resolve("empty-spec.yaml"), everything(Renderings.candidate("", "1.34.3", "v1.34.3"), 1));
    }

    @Test
    void everyFieldOnOpenShift() throws IOException {
        String spec = """
                schedulerName: numa, logLevel: Trace, restartSafety: Require, cacheResyncPeriod: 7s, cacheResyncDebug: DumpJSONFile,
                 cacheResyncDetection: Aggressive, schedulerInformer: Shared, preemptionMode: Disabled,
                 scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 400}, {name: example.com/gpu, weight: 1000}, {name: memory}]},
                 imagePullSecrets: [{name: mirror}], resources: {limits: {memory: 2Gi}}, extenderResources: {requests: {cpu: 200m}},
                 nodeSelector: {role: infra}, tolerations: [{key: infra, operator: Exists}], priorityClassName: high,
                 probeDeadline: 10s, rolloutDeadline: 5m""";

        Golden.check(
                GOLDEN.resolve("every-field.yaml"), everything(Renderings.candidate(spec, "4.16", "v1.29.4", true), 3));
    }

    private static String everything(RevisionInputs candidate, int replicas) {
        Revision revision = candidate.revision();
        return Stream.of(
                        SchedulerObjects.support(candidate.renderContext(), List.of(revision)),
                        SchedulerObjects.running(candidate.renderContext(), revision, revision, replicas),
                        PreflightJobs.identify(
                                "identify", candidate.image(), candidate.settings(), candidate.renderContext()),
                        PreflightJobs.probe("probe", candidate),
                        PreflightJobs.trial("trial", candidate))
                .flatMap(List::stream)
                .map(object -> {
                    // It repeats the rest of the file on one line.
                    object.getMetadata().getAnnotations().remove(Revision.ANNOTATION);
                    return "---\n" + PlainYaml.of(object);
                })
                .collect(Collectors.joining());
    }

    private static String fileName(SchedulerRelease release) {
        return release.name().toLowerCase(Locale.ROOT).replace(' ', '-') + ".yaml";
    }
}
