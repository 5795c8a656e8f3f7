package io.numaresources.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompatibilityTest {
    @Test
    void theInformerIsChosenByVariableWhereTheArgumentIsUnknown() {
        ImageConfiguration fit = fit("schedulerInformer: Dedicated", "4.14", "v1.29.4");

        assertThat(fit.arguments())
                .extracting(ImageConfiguration.Argument::path)
                .doesNotContain("cache.informerMode");
        assertThat(fit.variables()).containsEntry("NRT_ENABLE_INFORMER", "true");
        assertThat(fit.dedicatedInformer()).isTrue();
    }

    @Test
    void aDefaultThatTheImageLacksIsDroppedButARequestIsRejected() {
        assertThat(fit("", "0.27.8", "v1.27.0").dedicatedInformer()).isFalse();
        assertThat(fit("schedulerInformer: Shared", "0.27.8", "v1.27.0").dedicatedInformer())
                .isFalse();

        assertThat(rejection("schedulerInformer: Dedicated", "0.27.8", "v1.27.0", RolloutReason.UnsupportedSetting))
                .contains(
                        "spec.schedulerInformer",
                        "first release that has it is scheduler-plugins 0.28",
                        "Remove spec.schedulerInformer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.14", "4.22", "0.34.7", "0.35.4-devel"})
    void noTaggedPluginHasPreemptionMode(String image) {
        assertThat(rejection("preemptionMode: Enabled", image, "v1.35.0", RolloutReason.UnsupportedSetting))
                .contains("in no tagged release yet");
        assertThat(SchedulerSpecs.judge("preemptionMode: Disabled", image, "v1.35.0")
                        .problems())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.36.1", "5.0", "0.35.4-devel-12-g903da7d"})
    void anImageNewerThanTheTableIsLeftToTheProbe(String image) {
        assertThat(fit("preemptionMode: Enabled", image, "v1.35.0").arguments())
                .contains(new ImageConfiguration.Argument("preemptionMode", "Enabled", "preemptionMode"));
    }

    @Test
    void theStockSchedulerTakesPreemptionModeAsTheExtenderDoesThePreempting() {
        assertThat(fit("preemptionMode: Enabled", "1.34.3", "v1.35.0").arguments())
                .isEmpty();
    }

    @Test
    void thePluginsSettingsAreReportedAsNotApplicableToTheStockScheduler() {
        ImageConfiguration fit = fit(
                "cacheResyncPeriod: 9s, cacheResyncDebug: Disabled, cacheResyncDetection: Aggressive, schedulerInformer: Shared",
                "1.34.3",
                "v1.34.3");

        assertThat(fit.notApplicable()).hasSize(4).allMatch(note -> note.matches("spec\\.\\w+ is not applicable: .*"));
        assertThat(fit.arguments()).isEmpty();
    }

    @Test
    void withTheCacheOffItsSettingsAreNotApplicable() {
        ImageConfiguration fit = fit("cacheResyncPeriod: '0', cacheResyncDetection: Aggressive", "4.16", "v1.29.4");

        assertThat(fit.arguments()).isEmpty();
        assertThat(fit.notApplicable()).singleElement().asString().contains("spec.cacheResyncDetection");
    }

    @ParameterizedTest
    @CsvSource({"v1.32.0, true, true", "v1.33.0, true, false", "v1.33.0, false, true"})
    void theSharedInformerIsTheDefaultFromOpenShift420(String server, boolean openShift, boolean dedicated) {
        CheckResult<ImageConfiguration> verdict = Compatibility.judge(
                SchedulerSpecs.parse("").accepted().orElseThrow(),
                SchedulerSpecs.capabilities("4.20"),
                OfflinePlatform.of(server, openShift));

        assertThat(verdict.accepted().orElseThrow().dedicatedInformer()).isEqualTo(dedicated);
    }

    @Test
    void aSchedulerThatCannotDoWithoutMissingApisIsRejected() {
        assertThat(fit("", "1.34.3", "v1.29.4").flags()).containsExactly(Compatibility.DRA_OFF);
        assertThat(fit("", "1.34.3", "v1.34.3").flags()).isEmpty();
        assertThat(rejection("", "1.35.0", "v1.33.4", RolloutReason.MissingAPI))
                .contains("resource.k8s.io/v1/deviceclasses", "v1.33.4");
    }

    @Test
    void deviceTaintRulesAreServedAndNeededFrom137AndPodGroupsNeverHaveToBe() {
        assertThat(fit("", "1.36.3", "v1.36.3").apis()).noneMatch(api -> api.contains("devicetaintrules"));
        assertThat(rejection("", "1.37.0", "v1.36.3", RolloutReason.MissingAPI))
                .contains("resource.k8s.io/v1/devicetaintrules");
        assertThat(fit("", "1.38.0", "v1.38.0").apis())
                .contains("resource.k8s.io/v1/devicetaintrules")
                .noneMatch(api -> api.contains("podgroups"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.24.0", "0.25.7", "4.11"})
    void anImageOlderThanTheTableIsRejected(String image) {
        assertThat(rejection("", image, "v1.29.4", RolloutReason.UnsupportedVersion))
                .contains("oldest release supported");
    }

    @ParameterizedTest
    @CsvSource({
        "1.34.3, v1.34.0, false",
        "1.33.1, v1.34.0, false",
        "1.32.0, v1.34.0, true",
        "1.34.0, v1.33.0, true",
        "4.17, v1.30.0, false",
        "4.17, v1.31.0, true",
        "5.0, v1.29.0, false"
    })
    void skewIsJudgedByTheKubernetesBase(String image, String server, boolean outside) {
        assertThat(Compatibility.skew(SchedulerSpecs.capabilities(image), OfflinePlatform.of(server, false))
                        .isPresent())
                .isEqualTo(outside);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            version.Info{Major:"1", Minor:"34", EmulationMajor:"", GitVersion:"v1.34.3"}  | kube-scheduler 1.34.3
            version.Info{Major:"1", Minor:"33+", GitVersion:"v1.33.4-eks-e386d34"}        | kube-scheduler 1.33.4
            version.Info{Major:"4", Minor:"16", GitVersion:"v0.0.0-master+$Format:%H$"}   | OpenShift 4.16
            I0101 1 main.go:1] "starting noderesourcetopology scheduler" version="4.14"   | OpenShift 4.14
            version.Info{Major:"", Minor:"", GitVersion:"v4.18.0-rc2"}                    | OpenShift 4.18.0
            version.Info{Major:"", Minor:"", GitVersion:"v0.30.12"}                       | scheduler-plugins 0.30.12
            Kubernetes v0.35.4-devel-12-g903da7d                                          | scheduler-plugins 0.35.4+
            version.Info{Major:"", Minor:"", GitVersion:"v0.0.0-master+$Format:%H$"}      |
            Kubernetes v20260816-v0.34.7                                                  |
            """)
    void aVersionIsReadFromWhatEachFamilyPrints(String output, String expected) {
        Optional<SchedulerVersion> version = SchedulerVersion.fromOutput(output);

        assertThat(version.map(SchedulerVersion::toString)).isEqualTo(Optional.ofNullable(expected));
        assertThat(version.map(SchedulerVersion::toString).flatMap(SchedulerVersion::parse))
                .isEqualTo(version);
        assertThat(SchedulerVersion.isPrintedIn(output)).isTrue();
    }

    private static ImageConfiguration fit(String spec, String image, String server) {
        return SchedulerSpecs.judge(spec, image, server).accepted().orElseThrow();
    }

    private static String rejection(String spec, String image, String server, RolloutReason reason) {
        List<RolloutProblem> problems =
                SchedulerSpecs.judge(spec, image, server).problems();
        assertThat(problems).extracting(RolloutProblem::reason).containsExactly(reason);
        return problems.getFirst().message();
    }
}
