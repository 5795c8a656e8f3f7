package io.numaresources.compat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generates docs/compatibility.md from the release table. UPDATE_GOLDEN=1 rewrites it. */
class CompatibilityPageTest {
    @Test
    void thePageShowsTheTable() throws IOException {
        String tables = Stream.of(SchedulerFamily.values())
                .map(CompatibilityPageTest::table)
                .collect(Collectors.joining());

        Golden.check(Path.of("docs/compatibility.md"), page(tables));
    }

    private static String page(String tables) {
        return """
            <!-- Generated from releases.yaml by `UPDATE_GOLDEN=1 hack/mvn test -Dtest=CompatibilityPageTest`. Do not edit. -->
            # Scheduler releases

            The images that `spec.imageSpec` may name, and what the operator knows of each. It goes by the version that the
            binary prints, never by the tag. An image newer than its table is rendered like the last row, gets the
            permissions of all rows, and is judged by the [probe](scheduler.md#the-gate); an older one is refused.

            - A row stands for every patch release of its minor that has no row of its own.
            - **Servers** are the Kubernetes versions within the skew policy. On others the image runs with
              `Upgradeable=False`, unless the last column says otherwise. A server that emulates a version counts as that version.
            - Every release that runs with DRA may update `resourceclaims/binding`, which servers ask for from 1.36.
            - Every release with NodeResourceTopologyMatch takes %s. **Further arguments** are those beyond that.
            - Without `/readyz` a stuck scheduler looks healthy, so the operator goes by its lease.
            %s
            ## Evidence

            The rows up to 1.36 come from each release's source; OpenShift's describe the tip of the release branch. Builds of OpenShift
            4.14, 4.16 and 4.21 and Kubernetes 1.29.4 and 1.34.3 were run to confirm them
            (`src/test/resources/compat/verdicts.jsonl`). The tests give real Kubernetes 1.29 to 1.34 schedulers their rendered
            configuration. No published OpenShift or scheduler-plugins image has been run.

            kube-scheduler 1.36.3, built from OpenShift's fork, has bound pods with claims on a server of its own version.
            1.35, 1.37 and 1.38 have not been run. The row for 1.37 follows from its release notes and part of its source, and
            the row for 1.38 from its first alpha's notes and its enhancement plans. If a row proves wrong, the default image
            [falls back](scheduler.md#the-default-image) to the release before.
            """.formatted(code(common()), tables);
    }

    private static List<String> common() {
        return SchedulerReleases.of(SchedulerFamily.OPENSHIFT).getFirst().arguments();
    }

    private static String table(SchedulerFamily family) {
        return """

                ## %s

                | Release | Kubernetes | Servers | Configuration | Binary | Health | Plugins | Further arguments | Notes |
                |---|---|---|---|---|---|---|---|---|
                """.formatted(family.label())
                + SchedulerReleases.of(family).stream()
                        .map(CompatibilityPageTest::row)
                        .collect(Collectors.joining());
    }

    private static String row(SchedulerRelease release) {
        return Stream.of(
                        release.version(),
                        "1." + release.kubernetes(),
                        "1.%d, 1.%d".formatted(release.kubernetes(), release.kubernetes() + 1),
                        String.join(", ", release.configVersions()),
                        code(List.of(release.binary())),
                        code(List.of(release.has(SchedulerRelease.Trait.readyz) ? "/readyz" : "/healthz")),
                        String.join(", ", release.plugins()),
                        code(release.arguments().stream()
                                .filter(argument -> !common().contains(argument))
                                .toList()),
                        notes(release))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String notes(SchedulerRelease release) {
        List<String> notes = new ArrayList<>();
        if (release.has(SchedulerRelease.Trait.informerVariable)) {
            notes.add("`schedulerInformer` becomes `NRT_ENABLE_INFORMER`");
        }
        if (release.apis().contains("storage.k8s.io/v1/volumeattachments")) {
            notes.add("reads VolumeAttachments");
        }
        if (release.apis().contains("resource.k8s.io/v1/resourceclaims")) {
            notes.add("without `resource.k8s.io/v1` it "
                    + (release.has(SchedulerRelease.Trait.draLocked) ? "is refused" : "runs with DRA off"));
        }
        if (release.apis().contains("resource.k8s.io/v1/devicetaintrules")) {
            notes.add("needs its DeviceTaintRules, served from 1.37");
        }
        release.permissions()
                .forEach(rule -> notes.add(
                        "may %s %s".formatted(String.join(", ", rule.getVerbs()), code(rule.getResources()))));
        return String.join("; ", notes);
    }

    private static String code(List<String> words) {
        return words.stream().map(word -> "`" + word + "`").collect(Collectors.joining(", "));
    }
}
