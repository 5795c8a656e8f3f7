package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Platform;
import io.numaresources.compat.OfflinePlatform;
import io.numaresources.render.scheduler.SchedulerNames;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What runs for a spec that names no image, on servers that emulate a version or are newer than the table. */
class DefaultImageTest {
    private static final String FORBIDDEN_LIST = """
            E0101 10:00:00.0 1 reflector.go:205] "Failed to watch" err="failed to list *v1.Widget: widgets.next.k8s.io is forbidden: \
            User \\"system:serviceaccount:numa:secondary-scheduler\\" cannot list resource \\"widgets\\" in API group \\"next.k8s.io\\" \
            at the cluster scope" logger="UnhandledError"
            """;

    private final World world = new World().spec("rolloutDeadline: 10s");

    @Test
    void aNewInstallFallsBackToTheReleaseBeforeAndNamesTheMissingPermission() {
        lackingAPermission(serve("1.39.1"));
        publish("1.38.0");

        world.run(60);

        assertRuns("1.38.0");
        assertThat(world.condition("Degraded")).isEqualTo("True/DefaultImageFailed");
        assertThat(world.message("Degraded"))
                .contains(
                        "The default image " + stock("1.39.1"),
                        "falls back to " + stock("1.38.0"),
                        "numa/secondary-scheduler may not list widgets in the API group next.k8s.io",
                        "Upgrade the operator, or bind",
                        NUMAResourcesScheduler.RETRY_ANNOTATION);
        assertThat(world.run(300).steps).containsOnlyOnce("RolloutFailed", "DefaultImageFailed", "RolledOut");
    }

    @Test
    void anUpgradedClusterKeepsItsSchedulerAndStillTakesChangesToTheSpec() {
        serve("1.38.4");
        List<String> pods = world.settle().podNames();

        lackingAPermission(serve("1.39.1"));
        world.run(60);

        assertRuns("1.38.4");
        assertThat(world.podNames()).isEqualTo(pods);
        assertThat(world.condition("Degraded")).isEqualTo("True/DefaultImageFailed");

        world.spec("rolloutDeadline: 10s, schedulerName: renamed").run(60);

        assertRuns("1.38.4");
        assertThat(world.status().schedulerName()).isEqualTo("renamed");
    }

    @Test
    void aRetryReturnsToTheDefaultImageOnceItWorks() {
        FakeImage next = lackingAPermission(serve("1.39.1"));
        publish("1.38.0");
        world.run(60);

        next.stalls = _ -> false;
        world.annotate(NUMAResourcesScheduler.RETRY_ANNOTATION, "1").settle();

        assertRuns("1.39.1");
        assertThat(world.status().fallback()).isNull();
        assertThat(world.condition("Degraded")).isEqualTo("False/Degraded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"absent", "crashes in its trial", "crashes in the Deployment"})
    void aFallbackThatCannotWorkDoesNotReplaceAWorkingScheduler(String fault) {
        serve("1.37.2");
        List<String> pods = world.settle().podNames();

        lackingAPermission(serve("1.39.1"));
        if (!fault.equals("absent")) {
            publish("1.38.0").crashingOn(fault.endsWith("trial") ? "" : SchedulerNames.LEASE);
        }
        world.run(90);

        assertRuns("1.37.2");
        assertThat(world.podNames()).isEqualTo(pods);
        assertThat(world.condition("Degraded"))
                .isEqualTo(fault.equals("absent") ? "True/ImagePullFailed" : "True/RolledBack");
        assertThat(world.message("Degraded")).contains(stock("1.38.0"), "list widgets");
    }

    @Test
    void aDefaultImageThatRejectsItsConfigurationFallsBack() {
        serve("1.39.1").refusing("", "Error: unknown flag: --authentication-skip-lookup");
        publish("1.38.0");

        world.settle();

        assertRuns("1.38.0");
        assertThat(world.message("Degraded")).contains("unknown flag");
    }

    @Test
    void aServerThatHasANeededApiTurnedOffGetsTheReleaseThatDoesWithout() {
        serve("1.37.2");
        Set<String> apis = new HashSet<>(world.platform.apis());
        apis.remove("resource.k8s.io/v1/devicetaintrules");
        world.platform = new Platform("v1.37.2", apis, List.of(443));
        publish("1.36.0");

        world.settle();

        assertRuns("1.36.0");
        assertThat(world.message("Degraded")).contains("does not serve resource.k8s.io/v1/devicetaintrules");
    }

    @Test
    void thereIsNoFallbackOutsideTheSkewPolicy() {
        lackingAPermission(serve("1.40.0"));
        publish("1.38.0");

        assertNoFallback("True/RolloutFailed");
        assertThat(world.message("Degraded")).contains("list widgets");
    }

    @Test
    void anImageThatTheSpecNamesHasNoFallback() {
        lackingAPermission(serve("1.39.1"));
        publish("1.38.0");
        world.spec("rolloutDeadline: 10s, imageSpec: '%s'".formatted(stock("1.39.1")));

        assertNoFallback("True/RolloutFailed");
    }

    @Test
    void aChangeThatFailsOnAnImageThatHasWorkedIsNoReasonToDowngrade() {
        serve("1.38.4").crashingOn("renamed");
        publish("1.37.0");
        world.settle().spec("schedulerName: renamed");

        assertNoFallback("True/RolledBack");
    }

    @Test
    void aSettingThatNoReleaseTakesIsNoReasonToDowngrade() {
        publish("1.33.0");
        world.spec("logLevel: Loud");

        assertNoFallback("True/InvalidSpec");
    }

    @Test
    void aRejectionInTheLogThatNoLongerHoldsIsNotCalledAMissingPermission() {
        lackingAPermission(serve("1.40.0"));
        world.kubelet.authorizer = (_, _) -> true;

        assertThat(world.run(60).message("Degraded"))
                .contains("did not take its lease")
                .doesNotContain("may not");
    }

    @Test
    void aNewInstallRunsTheEmulatedMinorUntilEmulationEnds() {
        publish("1.36.0");
        world.emulate("v1.37.1-gke.100", 36).settle();
        assertRuns("1.36.0");

        serve("1.37.1");
        world.settle();
        assertRuns("1.37.1");
    }

    @Test
    void theFirstStepOfATwoStepUpgradeChangesNoPod() {
        serve("1.36.3");
        List<String> pods = world.settle().podNames();

        world.emulate("v1.37.1", 36).settle();

        assertThat(world.podNames()).isEqualTo(pods);
        assertThat(world.status().rollout()).isNull();
    }

    @Test
    void skewIsJudgedByTheEmulatedMinor() {
        publish("1.35.2");
        world.spec("imageSpec: '%s'".formatted(stock("1.35.2")));
        assertThat(world.emulate("v1.37.1", 36).settle().condition("Upgradeable"))
                .isEqualTo("True/Upgradeable");

        assertThat(world.emulate("v1.37.1", 34).settle().message("Upgradeable")).contains("the server emulates 1.34");
    }

    @Test
    void aFailedTrialIsTriedAgainWhenEmulationEnds() {
        FakeImage image = publish("1.36.3").crashingOn("");
        world.spec("imageSpec: '%s'".formatted(stock("1.36.3")));
        world.emulate("v1.36.3", 35).settle();
        image.crash = _ -> null;
        assertThat(world.settle().condition("Degraded")).isEqualTo("True/RolloutFailed");

        world.emulate("v1.36.3", 36).settle();

        assertRuns("1.36.3");
    }

    /** Upgrades the server, and publishes its scheduler. */
    private FakeImage serve(String version) {
        world.platform = OfflinePlatform.of("v" + version, false);
        return publish(version);
    }

    private FakeImage publish(String version) {
        return world.image(stock(version), version);
    }

    private static FakeImage lackingAPermission(FakeImage image) {
        image.stalls = _ -> true;
        image.log = FORBIDDEN_LIST;
        return image;
    }

    private static String stock(String version) {
        return "registry.k8s.io/kube-scheduler:v" + version;
    }

    private void assertRuns(String version) {
        assertThat(world.condition("Available")).isEqualTo("True/Available");
        assertThat(world.schedulerPods())
                .extracting(pod -> pod.getSpec().getContainers().getFirst().getImage())
                .containsOnly(stock(version));
    }

    private void assertNoFallback(String degraded) {
        assertThat(world.run(60).condition("Degraded")).isEqualTo(degraded);
        assertThat(world.steps).doesNotContain("DefaultImageFailed");
    }
}
